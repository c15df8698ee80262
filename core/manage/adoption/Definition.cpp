#include "manage/adoption/Definition.h"

#include "base/platform/Bytes.h"
#include "base/settings/CommandLine.h"
#include "base/settings/Url.h"
#include "manage/adoption/Assign.h"
#include "manage/adoption/McpRemote.h"

#include <QDir>
#include <QRegularExpression>

#include <array>

namespace bk::adoption {
namespace {

using namespace std::string_view_literals;

constexpr std::array urlKeys{"httpUrl"sv, "serverUrl"sv, "url"sv};
constexpr std::array targetKeys{"type"sv,         "transport"sv, "transportType"sv, "command"sv, "args"sv,
                                "env"sv,          "url"sv,       "serverUrl"sv,     "httpUrl"sv, "headers"sv,
                                "http_headers"sv, "oauth"sv,     "auth"sv,          "scopes"sv};

/// A key whose effect would be lost, or would stand in our way, once the client launches `connect`.
struct Obstacle {
    const char* key;
    const char* why;
};

constexpr std::array obstacles{
    Obstacle{"headersHelper", "a program of the client's makes its headers"},
    Obstacle{"bearer_token_env_var", "its token comes from the client's own variables"},
    Obstacle{"env_http_headers", "its headers come from the client's own variables"},
    Obstacle{"oauth_resource", "it signs in for another resource than its URL"},
    Obstacle{"authProviderType", "the client signs in to it with its own credentials"},
    Obstacle{"sandboxEnabled", "it runs in the client's sandbox"},
    Obstacle{"dev", "the client runs it in development mode"},
    Obstacle{"remote", "it runs on another machine"},
    Obstacle{"remoteConfigured", "an organisation manages it"},
};

bool hasContent(const Json& value)
{
    // The last is Gemini's name for the sign-in that the specification describes.
    constexpr std::array nothing{""sv, "null"sv, "false"sv, R"("")"sv, R"("dynamic_discovery")"sv};
    if (value.isObject() || value.isArray())
        return !value.members().empty() || !value.elements().empty();
    return std::ranges::find(nothing, value.raw()) == nothing.end();
}

/// With Cline's nested `transport` and Zed's nested `command` in their flat forms.
Json::Members flatFields(Json definition)
{
    if (const Json transport = definition["transport"]; transport.isObject()) {
        for (const std::string_view key : targetKeys)
            definition = definition.without(key);
        for (const auto& [key, value] : transport.members())
            definition = definition.with(key, value);
    }
    if (const Json command = definition["command"]; command.isObject()) {
        definition = definition.with("command", command["path"]);
        for (const char* key : {"args", "env"}) {
            if (command[key])
                definition = definition.with(key, command[key]);
        }
    }
    return definition.members();
}

Result<> checkObstacles(const Json::Members& fields)
{
    if (fields["disabled"].isTrue() || fields["enabled"].raw() == "false")
        return fail("it is switched off in the client");
    for (const Obstacle& obstacle : obstacles) {
        if (hasContent(fields[obstacle.key]))
            return fail(QString("%1 (%2)").arg(obstacle.why, obstacle.key));
    }
    return {};
}

/// Clients take a number or a boolean for its text.
Result<QString> scalarText(const Json& value, const char* key)
{
    if (value.isString())
        return value.toText();
    if (value.type() == Json::Type::Number || value.type() == Json::Type::Boolean)
        return QString::fromUtf8(value.bytes());
    return fail(QString("\"%1\" holds something that is not text").arg(key));
}

/// Reads an object of texts into a list option.
Result<> readPairs(Options& options, const Json::Members& fields, const char* key, const QString& flag)
{
    constexpr size_t maxPairs = 1000;
    const Json::Members pairs = fields[key].members();
    if (hasContent(fields[key]) && (pairs.empty() || pairs.size() > maxPairs))
        return fail(QString("\"%1\" must be an object of at most %2 texts").arg(key).arg(maxPairs));
    const char separator = findOption(flag)->separator;
    for (const Json::Member& pair : pairs) {
        const QString name = wholeText(pair.key);
        if (name.contains(separator))
            return fail(QString("a name in \"%1\" holds '%2'").arg(key).arg(separator));
        auto assigned = scalarText(pair.value, key).and_then([&](const QString& value) {
            return assign(options, flag, name + separator + value);
        });
        if (!assigned)
            return assigned;
    }
    return {};
}

Result<> readCommand(Entry& entry, const Json::Members& fields, const clients::Dialect& dialect)
{
    const QString program = fields["command"].toText();
    if (program.trimmed().isEmpty())
        return fail(R"("command" must name a program)");
    if (hasContent(fields["args"]) && !fields["args"].isArray())
        return fail(R"("args" must be a list of texts)");
    entry.command = {program};
    for (const Json& argument : fields["args"].elements()) {
        const auto text = scalarText(argument, "args");
        if (!text)
            return fail(text.error());
        entry.command += *text;
    }
    if (dialect.splitsCommand && entry.command.size() == 1 && program.contains(' ') && !QFileInfo::exists(program))
        entry.command = splitCommandLine(program).value_or(entry.command);
    // `cwd` also stays with the client, which alone knows what a relative one starts from.
    if (const QString folder = fields["cwd"].toText(); dialect.honoursFolder && QDir::isAbsolutePath(folder))
        return assign(entry.options, "cwd", folder);
    return {};
}

Result<> readSignIn(Options& options, const Json::Members& fields)
{
    static const QHash<QString, QString> flags{{"clientid", "client-id"},
                                               {"scope", "scope"},
                                               {"scopes", "scope"},
                                               {"callbackport", "callback-port"},
                                               {"clientmetadataurl", "client-metadata-url"}};
    // What a client notes about a sign-in of its own, which a new one replaces.
    static const QStringList notes{"enabled",        "tokens",      "clientinformation",   "codeverifier",
                                   "discoverystate", "redirecturl", "lastauthenticatedat", "lasterror"};
    std::vector<Json::Member> settings{{"scopes", fields["scopes"]}};
    for (const char* key : {"oauth", "auth"})
        std::ranges::copy(fields[key].members(), std::back_inserter(settings));
    for (const auto& [key, value] : settings) {
        const QString name = QString::fromStdString(key).remove('_').toLower();
        if (!hasContent(value) || notes.contains(name))
            continue;
        if (!flags.contains(name))
            return fail(QString("its sign-in sets %1, which an import cannot carry over").arg(key.c_str()));
        QStringList words{scalarText(value, "oauth").value_or(QString())};
        for (const Json& word : value.elements())
            words += scalarText(word, "oauth").value_or(QString());
        if (auto assigned = assign(options, flags[name], words.join(' ').trimmed()); !assigned)
            return assigned;
    }
    return {};
}

QString typeOf(const Json::Members& fields)
{
    for (const char* key : {"type", "transportType", "transport"}) {
        if (fields[key].isString())
            return fields[key].toText().toLower().remove('-').remove('_');
    }
    return {};
}

Result<> readRemote(Entry& entry, const Json::Members& fields)
{
    const QString type = typeOf(fields);
    if (!QStringList{"", "http", "streamablehttp", "sse"}.contains(type))
        return fail(QString("a bridge does not speak its transport, \"%1\"").arg(type));
    // Left to itself a bridge tries HTTP first, so that one server reads the same in every client's spelling.
    entry.options.transport = type == "sse" ? Transport::Sse : Transport::Auto;
    const QUrl url(entry.url);
    entry.options.allowHttp = url.scheme() == "http" && !isLoopback(url);
    return readPairs(entry.options, fields, "headers", "header")
        .and_then([&] { return readPairs(entry.options, fields, "http_headers", "header"); })
        .and_then([&] { return readSignIn(entry.options, fields); });
}

Result<> readTarget(Entry& entry, const Json::Members& fields, const clients::Dialect& dialect)
{
    const auto* urlKey = std::ranges::find_if(urlKeys, [&fields](auto key) { return hasContent(fields[key]); });
    const bool hasUrl = urlKey != urlKeys.end();
    const bool hasCommand = hasContent(fields["command"]);
    const QString type = typeOf(fields);
    if (!hasUrl && !hasCommand)
        return fail(fields["settings"] ? "it belongs to an extension" : "it has neither a command nor a URL");
    if (hasUrl && hasCommand && type.isEmpty())
        return fail("it has both a command and a URL");
    if (hasCommand && (!hasUrl || type == "stdio"))
        return readCommand(entry, fields, dialect);
    entry.url = fields[*urlKey].toText().trimmed();
    return readRemote(entry, fields);
}

Result<> checkVariables(const QStringList& texts, const clients::Client* client)
{
    for (const QString& text : texts) {
        const QString variable = variableIn(text, client);
        if (variable.isEmpty())
            continue;
        if (client == nullptr)
            return fail(QString("it relies on %1, which only a client can fill in; put the value there").arg(variable));
        return fail(QString("it relies on %1, which only %2 can fill in").arg(variable, client->name));
    }
    return {};
}

/// A bridge expands `${VAR}` in its headers. That is what mcp-remote does and what a pasted header means, but in a
/// client's own header it is either the client's variable or plain text.
Result<> checkHeaderVariables(QStringList headers, bool oursToExpand, const clients::Client* client)
{
    static const QRegularExpression ours(R"(\$\{[A-Za-z_]\w*+(:-[^{}]*+)?\})");
    if (oursToExpand) {
        for (QString& header : headers)
            header.remove(ours);
    }
    return checkVariables(headers, client).and_then([&]() -> Result<> {
        if (!headers.filter(ours).isEmpty())
            return fail("a header holds ${...} as plain text, which a bridge would expand");
        return {};
    });
}

} // namespace

QString variableIn(const QString& text, const clients::Client* client)
{
    static const QRegularExpression braced(R"(\$\{[^${}]++\})");
    static const QRegularExpression defaultValue(":-.*");
    QString variable = client != nullptr ? client->variableIn(text) : braced.match(text).captured();
    // A default value is left out, and a bare name is not quoted: either may be part of a password.
    if (variable.startsWith("${"))
        return variable.replace(defaultValue, "}");
    return variable.startsWith('$') ? "a $VARIABLE" : variable;
}

Result<Entry> entryFrom(const QString& name, const Json& definition, const clients::Client* client)
{
    if (!definition.isObject())
        return fail("it is not an object, in { and }");
    const Json::Members fields = flatFields(definition);
    // A pasted definition may be meant for any client.
    const clients::Dialect dialect =
        client != nullptr ? client->dialect : clients::Dialect{.honoursFolder = true, .splitsCommand = true};
    Entry entry{.name = name};
    const auto read = checkObstacles(fields).and_then([&] { return readTarget(entry, fields, dialect); }).and_then([&] {
        return readPairs(entry.options, fields, "env", "env");
    });
    if (!read)
        return fail(read.error());

    const bool isMcpRemote = runsMcpRemote(entry.command);
    if (isMcpRemote)
        entry = bridgeFor(entry).value_or(entry);
    QStringList texts = entry.command + QStringList{entry.url, fields["cwd"].toText(), entry.options.headerFile};
    for (const QString& assignment : std::as_const(entry.options.environment))
        texts += assignment.section('=', 1);
    return checkVariables(texts, client)
        .and_then([&] { return checkHeaderVariables(entry.options.headers, isMcpRemote || client == nullptr, client); })
        .and_then([&entry] { return entry.check(); })
        .transform([&entry] { return entry; });
}

Json clientsOwnKeys(const Json& definition)
{
    Json::Members fields = definition.members();
    std::erase_if(fields, [](const Json::Member& field) { return std::ranges::count(targetKeys, field.key) != 0; });
    return Json::object(fields);
}

bool isSameServer(Entry left, Entry right)
{
    for (Entry* entry : {&left, &right}) {
        entry->name.clear();
        entry->options.environment.sort();
        entry->options.headers.sort();
    }
    return left == right;
}

} // namespace bk::adoption
