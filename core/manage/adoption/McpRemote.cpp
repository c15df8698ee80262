#include "manage/adoption/McpRemote.h"

#include "base/platform/Environment.h"
#include "base/protocol/Json.h"
#include "base/settings/Variables.h"
#include "manage/adoption/Assign.h"

#include <QDir>
#include <QRegularExpression>

namespace bk::adoption {
namespace {

constexpr const char* extraAuthorities = "NODE_EXTRA_CA_CERTS";

/// What follows the package's name, provided that only a package runner comes before it.
std::optional<QStringList> mcpRemoteArguments(const QStringList& command)
{
    static const QRegularExpression package(R"(\Amcp-remote(@[\w.^~-]+|\.cmd)?\z)");
    static const QRegularExpression runner(R"(\A(.*[/\\])?(cmd|npx|bunx|pnpx|pnpm|yarn|npm)(\.cmd|\.exe)?\z)");
    static const QStringList runnerWords{"/c", "-y", "--yes", "-q", "--quiet", "dlx", "exec", "--"};
    for (qsizetype at = 0; at < command.size(); ++at) {
        const QString& word = command[at];
        if (package.match(at == 0 ? QFileInfo(word).fileName() : word).hasMatch())
            return command.sliced(at + 1);
        if (!runner.match(word).hasMatch() && !runnerWords.contains(word))
            break;
    }
    return {};
}

/// Empty when the client metadata sets anything else, or is in a file.
QString onlyScopeIn(const QString& metadata)
{
    const Json json = Json::parse(metadata.toUtf8()).value_or(Json());
    return json.members().size() == 1 ? json["scope"].toText() : QString();
}

/// --static-oauth-client-info is not honoured: such a client is registered with mcp-remote's redirect path.
Result<> readMcpRemoteFlag(Options& options, const QString& flag, QStringList& rest)
{
    // These change only logging, or switch on what a bridge does anyway.
    static const QStringList harmless{"--debug", "--silent", "--keep-alive", "--disable-cookies"};
    static const QStringList sameMeaning{"--header", "--header-file", "--ignore-tool", "--client-metadata-url"};
    static const QHash<QString, QString> transports{
        {"http-first", "auto"}, {"sse-first", "auto"}, {"http-only", "http"}, {"sse-only", "sse"}};
    if (harmless.contains(flag))
        return {};
    if (flag == "--allow-http")
        return assign(options, "allow-http", "true");
    if (flag == "--transport" && transports.contains(rest.value(0)))
        return assign(options, "transport", transports[rest.takeFirst()]);
    if (flag == "--static-oauth-client-metadata" && !onlyScopeIn(rest.value(0)).isEmpty())
        return assign(options, "scope", onlyScopeIn(rest.takeFirst()));
    if (flag == "--header-file" && QDir::isRelativePath(rest.value(0)))
        return fail("its --header-file is relative to the client's folder");
    if (sameMeaning.contains(flag) && !rest.isEmpty())
        return assign(options, flag.sliced(2), rest.takeFirst());
    return fail("a bridge cannot honour " + flag.section('=', 0, 0));
}

/// A worker has neither Node nor the client's environment.
Result<> readMcpRemoteVariables(Options& options)
{
    const QProcessEnvironment variables = withAssignments({}, options.environment);
    if (variables.value("NODE_TLS_REJECT_UNAUTHORIZED") == "0")
        return fail("a bridge always checks certificates");
    for (const QString& header : std::as_const(options.headers)) {
        if (!expandVariables(header, variables))
            return fail("a header takes a variable from the client's environment");
    }
    if (variables.contains(extraAuthorities))
        return assign(options, "ca-file", variables.value(extraAuthorities));
    return {};
}

} // namespace

bool runsMcpRemote(const QStringList& command)
{
    return mcpRemoteArguments(command).has_value();
}

Result<Entry> bridgeFor(const Entry& local)
{
    Entry bridge{.name = local.name, .options = {.environment = local.options.environment}};
    QStringList rest = mcpRemoteArguments(local.command).value_or(QStringList());
    while (!rest.isEmpty()) {
        const QString word = rest.takeFirst();
        Result<> read;
        if (word.startsWith('-'))
            read = readMcpRemoteFlag(bridge.options, word, rest);
        else if (bridge.url.isEmpty())
            bridge.url = word;
        else if (word.toUShort() != 0)
            read = assign(bridge.options, "callback-port", word);
        else
            read = fail("it has an argument that is neither a URL nor a port");
        if (!read)
            return fail(read.error());
    }
    return readMcpRemoteVariables(bridge.options).and_then([&] { return bridge.check(); }).transform([&] {
        return bridge;
    });
}

Entry mcpRemoteFor(const Entry& bridge, const Headers& headers)
{
    const Options& options = bridge.options;
    Entry local{.name = bridge.name, .command = {"npx", "-y", "mcp-remote", bridge.url}};
    int number = 0;
    for (const Header& header : headers) {
        const QString variable = QString("MCP_HEADER_%1").arg(++number);
        // With no space after the colon, since some clients split an argument there.
        local.command << "--header" << QString::fromUtf8(header.name) + ":${" + variable + '}';
        local.options.environment << variable + '=' + QString::fromUtf8(header.value);
    }
    if (options.transport != Transport::Auto)
        local.command << "--transport" << (options.transport == Transport::Sse ? "sse-only" : "http-only");
    // It knows fewer names for this machine than a bridge does.
    if (const QUrl url(bridge.url); url.scheme() == "http" && url.host() != "localhost" && url.host() != "127.0.0.1")
        local.command << "--allow-http";
    for (const QString& glob : options.ignoredTools)
        local.command << "--ignore-tool" << glob;
    if (!options.caFile.isEmpty())
        local.options.environment << QString(extraAuthorities) + '=' + options.caFile;
    return local;
}

} // namespace bk::adoption
