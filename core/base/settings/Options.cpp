#include "base/settings/Options.h"

#include "base/platform/EnumNames.h"
#include "base/settings/CommandLine.h"
#include "base/settings/Headers.h"
#include "base/settings/ProfileIds.h"

#include <QDir>
#include <QUrl>

#include <array>

namespace bk {
namespace {

constexpr qint64 minResultBudget = 1000;
constexpr auto transportNames = namesFor<Transport>("auto", "http", "sse");

Result<QString> absolutePath(const QString& path)
{
    if (path.isEmpty())
        return fail("it is empty; give a path");
    return QDir::cleanPath(QFileInfo(path).absoluteFilePath());
}

Result<QString> positiveDuration(const QString& text)
{
    if (parseDuration(text) == 0ms)
        return fail("it must be at least 1ms");
    return text;
}

Result<QString> resultBudget(const QString& text)
{
    if (const qint64 bytes = text.toLongLong(); bytes > 0 && bytes < minResultBudget)
        return fail(QString("a page needs at least %1 bytes; 0 turns paging off").arg(minResultBudget));
    return text;
}

Result<QString> profileId(const QString& text)
{
    QStringList ids;
    for (const std::string_view id : profileIds)
        ids += QString::fromUtf8(id);
    if (!ids.contains(text))
        return fail("it must be one of " + ids.join(", "));
    return text;
}

Result<QString> headerLine(const QString& line)
{
    return parseHeader(line).transform(
        [](const Header& header) { return QString::fromUtf8(header.name + ": " + header.value); });
}

Result<QString> variableAssignment(const QString& text)
{
    if (text.indexOf('=') < 1)
        return fail("write it as NAME=VALUE");
    return text;
}

Result<QString> commandLine(const QString& text)
{
    return splitCommandLine(text).transform([](const QStringList& words) { return joinCommandLine(words); });
}

Result<QString> someText(const QString& text)
{
    if (text.trimmed().isEmpty())
        return fail("it is empty");
    return text.simplified();
}

Result<QString> documentUrl(const QString& text)
{
    if (const QUrl url(text, QUrl::StrictMode);
        url.scheme() != "https" || url.host().isEmpty() || url.path().size() < 2)
        return fail("it must be an https URL with a path, like https://example.com/client.json");
    return text;
}

Result<QString> issuerUrl(const QString& text)
{
    if (const QUrl url(text); (url.scheme() != "https" && url.scheme() != "http") || url.host().isEmpty())
        return fail("it must be a URL, like https://auth.example.com");
    return text;
}

Result<QString> resourceIndicator(const QString& text)
{
    if (const QUrl uri(text, QUrl::StrictMode);
        text != "none" && (!uri.isValid() || uri.isRelative() || uri.hasFragment()))
        return fail("it must be none, or an absolute URI with no fragment");
    return text;
}

Result<QString> authorizeParam(const QString& text)
{
    static const QStringList reserved{"response_type", "client_id",      "redirect_uri",
                                      "state",         "code_challenge", "code_challenge_method"};
    const QString name = text.section('=', 0, 0);
    if (name == "scope" || name == "resource")
        return fail(QString("set %1 with --%1").arg(name));
    if (reserved.contains(name))
        return fail(QString("the sign-in sets %1 by itself").arg(name));
    return variableAssignment(text);
}

Result<QString> portNumber(const QString& text)
{
    if (text.toUShort() == 0)
        return fail("it must be a port from 1 to 65535");
    return QString::number(text.toUShort());
}

const Options defaults;

constexpr Kinds everyKind = Kind::Bridge | Kind::Local | Kind::Adapter;
constexpr Kinds networkKinds = Kind::Bridge | Kind::Adapter;

const std::array table{
    Option{"initial-retry-interval", "DURATION", "Backoff is 1, 2, 4, 8, 8... times this (default 5s)", everyKind,
           &Options::initialRetryInterval, positiveDuration},
    Option{"max-disconnected-time", "DURATION", "Give up after an outage this long (default: never)", everyKind,
           &Options::maxDisconnectedTime},
    Option{"max-wait", "DURATION", "How long one request may wait for the server to return (default 45s)", everyKind,
           &Options::maxWait, positiveDuration},
    Option{"request-timeout", "DURATION", "How long a call may run without progress (default: no limit)", everyKind,
           &Options::requestTimeout},
    Option{"max-result-bytes", "BYTES",
           "Page larger tool results (default: by the client's profile; 0 turns paging off)", everyKind,
           &Options::maxResultBytes, resultBudget},
    Option{"profile", "ID", "Fit results to this client, or to none (default: by the client's name)", everyKind,
           &Options::profile, profileId},
    Option{"header", "'NAME: VALUE'", "Send this HTTP header; ${VAR} is expanded", networkKinds, &Options::headers,
           headerLine, ':'},
    Option{"header-file", "FILE", "Send the headers in this file, one on each line", networkKinds, &Options::headerFile,
           absolutePath},
    Option{"transport", "auto|http|sse", "Streamable HTTP or the older HTTP+SSE (default: find out)", Kind::Bridge,
           &Options::transport},
    Option{"allow-http", "", "Allow plain HTTP beyond this machine", networkKinds, &Options::allowHttp},
    Option{"ca-file", "FILE", "Trust the certificate authority in this PEM file", networkKinds, &Options::caFile,
           absolutePath},
    Option{"client-id", "ID", "Sign in as this OAuth client (default: register one)", Kind::Bridge, &Options::clientId,
           someText},
    Option{"client-secret-file", "FILE", "Read the secret of --client-id from this file", Kind::Bridge,
           &Options::clientSecretFile, absolutePath},
    Option{"client-metadata-url", "URL", "Sign in as the OAuth client that this document describes", Kind::Bridge,
           &Options::clientMetadataUrl, documentUrl},
    Option{"scope", "'SCOPE...'", "Ask for these OAuth scopes (default: those the server names)", Kind::Bridge,
           &Options::scope, someText},
    Option{"callback-port", "PORT", "Have a sign-in return to this port (default: any free one)", Kind::Bridge,
           &Options::callbackPort, portNumber},
    Option{"issuer", "URL", "Sign in only at this OAuth issuer (default: the one the server names)", Kind::Bridge,
           &Options::issuer, issuerUrl},
    Option{"resource", "URI|none", "Ask for a token for this resource (default: the server)", Kind::Bridge,
           &Options::resource, resourceIndicator},
    Option{"authorize-param", "NAME=VALUE", "Add this to the sign-in page's URL; an empty value removes it",
           Kind::Bridge, &Options::authorizeParams, authorizeParam, '='},
    Option{"ignore-tool", "GLOB", "Hide matching tools and refuse calls to them", everyKind, &Options::ignoredTools},
    Option{"env", "NAME=VALUE", "Set a variable for the server's program and for ${VAR}", everyKind,
           &Options::environment, variableAssignment, '='},
    Option{"cwd", "DIR", "Run the server's program in this folder", everyKind, &Options::folder, absolutePath},
    Option{"launch", "COMMAND", "Start the program behind the URL and keep it alive", networkKinds, &Options::launch,
           commandLine},
    Option{"lazy", "", "Start the server at the first real call; lists come from memory until then", Kind::Local,
           &Options::lazy},
    Option{"idle-stop", "DURATION", "Stop the server when it has been unused this long", Kind::Local,
           &Options::idleStop},
    Option{"shared", "", "Run one process for all clients", Kind::Local, &Options::shared},
};

Result<> read(std::optional<Duration>& field, const QString& text)
{
    return parseDuration(text).transform([&field](Duration duration) { field = duration; });
}

Result<> read(std::optional<qint64>& field, const QString& text)
{
    bool valid = false;
    const qint64 number = text.toLongLong(&valid);
    if (!valid || number < 0)
        return fail("it is not a whole number of 0 or more");
    field = number;
    return {};
}

Result<> read(bool& field, const QString& text)
{
    if (text != "true" && text != "false")
        return fail("it must be true or false");
    field = text == "true";
    return {};
}

Result<> read(Transport& field, const QString& text)
{
    const auto transport = transportNames.find(text);
    if (!transport)
        return fail("it must be auto, http or sse");
    field = *transport;
    return {};
}

Result<> read(QString& field, const QString& text)
{
    field = text;
    return {};
}

Result<> read(QStringList& field, const QString& text)
{
    if (!field.contains(text))
        field += text;
    return {};
}

QStringList written(const std::optional<Duration>& field)
{
    return {formatDuration(*field)};
}

QStringList written(const std::optional<qint64>& field)
{
    return {QString::number(*field)};
}

QStringList written(bool field)
{
    return {field ? "true" : "false"};
}

QStringList written(Transport field)
{
    return {transportNames.of(field)};
}

QStringList written(const QString& field)
{
    return {field};
}

QStringList written(const QStringList& field)
{
    return field;
}

} // namespace

QString Option::variable() const
{
    if (!std::holds_alternative<std::optional<Duration> Options::*>(field)
        && !std::holds_alternative<std::optional<qint64> Options::*>(field))
        return {};
    return "MCP_BRIDGE_" + QString(name).toUpper().replace('-', '_');
}

bool Option::isPolicy() const
{
    constexpr std::array<Field, 3> others{&Options::ignoredTools, &Options::profile, &Options::lazy};
    // Each timing and size option has a variable.
    return !variable().isEmpty() || std::ranges::contains(others, field);
}

Result<> Option::assign(Options& options, const QString& value) const
{
    const auto store = [&](const QString& checked) {
        if (separator != 0) {
            const QString key = checked.left(checked.indexOf(separator) + 1);
            const auto sensitivity = separator == ':' ? Qt::CaseInsensitive : Qt::CaseSensitive;
            (options.*std::get<QStringList Options::*>(field)).removeIf([&](const QString& item) {
                return item.startsWith(key, sensitivity);
            });
        }
        return std::visit([&](auto member) { return read(options.*member, checked); }, field);
    };
    return (check != nullptr ? check(value) : Result<QString>(value))
        .and_then(store)
        .transform_error([&](const QString& why) {
            return separator != 0 ? QString("--%1: %2").arg(name, why) : QString("--%1 '%2': %3").arg(name, value, why);
        });
}

void Option::reset(Options& options) const
{
    std::visit([&options](auto member) { options.*member = defaults.*member; }, field);
}

QStringList Option::values(const Options& options) const
{
    return std::visit(
        [&options](auto member) {
            return options.*member == defaults.*member ? QStringList() : written(options.*member);
        },
        field);
}

std::span<const Option> optionTable()
{
    return table;
}

const Option* findOption(const QString& name)
{
    const auto* found = std::ranges::find(table, name, &Option::name);
    return found == table.end() ? nullptr : found;
}

Result<> applyEnvironment(Options& options)
{
    for (const Option& option : table) {
        const QString variable = option.variable();
        const QString value = variable.isEmpty() ? QString() : qEnvironmentVariable(qPrintable(variable));
        if (value.isEmpty() || !option.values(options).isEmpty())
            continue;
        if (const auto assigned = option.assign(options, value); !assigned)
            return fail(QString("%1, the fallback for %2").arg(variable, assigned.error()));
    }
    return {};
}

} // namespace bk
