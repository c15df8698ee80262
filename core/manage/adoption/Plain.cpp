#include "manage/adoption/Plain.h"

#include "base/platform/Bytes.h"
#include "base/platform/Paths.h"
#include "manage/adoption/AllowedTools.h"
#include "manage/adoption/Definition.h"
#include "manage/adoption/McpRemote.h"
#include "manage/adoption/PlainHeaders.h"
#include "manage/clients/Launch.h"

#include <QUrl>

namespace bk::adoption {
namespace {

Json plainProgram(const Entry& entry, const clients::Dialect& dialect)
{
    const QString& folder = entry.options.folder;
    QStringList command = entry.command;
    if (!folder.isEmpty() && !dialect.honoursFolder)
        command = QStringList{"sh", "-c", R"(cd "$0" && exec "$@")", folder} + command;
    std::vector<Json> arguments;
    std::ranges::transform(command.sliced(1), std::back_inserter(arguments), Json::text);
    std::vector<Json::Member> variables;
    for (const QString& assignment : entry.options.environment)
        variables.push_back({assignment.section('=', 0, 0).toStdString(), Json::text(assignment.section('=', 1))});
    return Json::object({{"command", Json::text(command.first())},
                         {"args", Json::array(arguments)},
                         {"env", variables.empty() ? Json() : Json::object(variables)},
                         {"cwd", !folder.isEmpty() && dialect.honoursFolder ? Json::text(folder) : Json()}});
}

/// Null when the client cannot reach the server by itself.
const char* remoteType(const Entry& entry, const clients::Dialect& dialect)
{
    if (dialect.urlKey == nullptr || !entry.options.caFile.isEmpty())
        return nullptr;
    // A client must be told the transport that a bridge finds out, and servers of the older one share this path.
    const Transport transport = entry.options.transport;
    const bool isSse =
        transport == Transport::Sse || (transport == Transport::Auto && QUrl(entry.url).path().endsWith("/sse"));
    return isSse ? dialect.sseType : dialect.httpType;
}

Json plainRemote(const Entry& entry, const Headers& headers, const clients::Dialect& dialect)
{
    const char* type = remoteType(entry, dialect);
    if (type == nullptr)
        return plainProgram(mcpRemoteFor(entry, headers), dialect);

    std::vector<Json::Member> fields;
    for (const Header& header : headers)
        fields.push_back({header.name.toStdString(), Json::string(viewOf(header.value))});
    return Json::object({{"type", *type != 0 ? Json::string(type) : Json()},
                         {dialect.urlKey, Json::text(entry.url)},
                         {dialect.headersKey, fields.empty() ? Json() : Json::object(fields)}});
}

Json withKeysOf(const Json& launch, Json definition, const clients::Client& client)
{
    Json kept = clientsOwnKeys(launch);
    if (definition["command"]) {
        if (client.namesType)
            kept = kept.with("type", Json::string("stdio"));
        for (const auto& [name, value] : addedVariables(launch)) {
            if (!definition["env"][name])
                definition = definition.with("env", definition["env"].with(name, value));
        }
    } else {
        // Codex refuses a URL beside a program's keys.
        kept = kept.without("cwd").without("env_vars").without("envFile");
    }
    for (const auto& [key, value] : kept.members()) {
        if (!definition[key])
            definition = definition.with(key, value);
    }
    return definition;
}

QStringList differencesOf(const Entry& entry, const Json& definition, const clients::Client& client)
{
    const Options& options = entry.options;
    QStringList differences;
    if (!options.launch.isEmpty())
        differences += "needs its program started by hand, since no client has --launch";
    if (!options.ignoredTools.isEmpty() && (entry.kind() == Kind::Local || !definition["command"]))
        differences += "shows the tools that --ignore-tool hid";
    if (!(options.clientId + options.clientMetadataUrl + options.scope + options.issuer + options.resource).isEmpty()
        || !options.authorizeParams.isEmpty())
        differences += "signs in without the entry's OAuth client and scopes";
    const QString literal = (entry.command + options.environment).join('\n');
    if (const QString variable = variableIn(literal, &client); !variable.isEmpty())
        differences += QString("holds %1 as plain text, which %2 may expand").arg(variable, client.name);
    return differences;
}

} // namespace

Json::Members addedVariables(const Json& launch)
{
    return clients::Launch::fieldsOf(launch)["env"].without(paths::homeVariable).members();
}

Result<Plain> plainFor(const Entry& entry, const clients::Client& client, const Json& launch, const Json& original)
{
    if (entry.kind() == Kind::Adapter)
        return fail("it is an adapter, which only Bridgekeeper can run");
    clients::Dialect dialect = client.dialect;
    // Windsurf had another key before it moved its config out of this folder.
    if (client.configFile().endsWith("/.codeium/windsurf/mcp_config.json"))
        dialect.urlKey = "serverUrl";
    if (dialect.references == clients::References::Keys && remoteType(entry, dialect) == nullptr)
        dialect.references = clients::References::None;
    QStringList importedVariables;
    for (const Json::Member& variable : clients::Launch::fieldsOf(original)["env"].members())
        importedVariables += QString::fromStdString(variable.key);
    const PlainHeaders plain = plainHeaders(entry.options, dialect, importedVariables);
    Json definition =
        entry.kind() == Kind::Local ? plainProgram(entry, dialect) : plainRemote(entry, plain.headers, dialect);
    for (const auto& [key, value] : plain.variableKeys.members())
        definition = definition.with(key, value);
    return Plain{withKeysOf(withoutReadMoreAllowed(launch, entry.name, original), definition, client),
                 differencesOf(entry, definition, client) + plain.differences};
}

} // namespace bk::adoption
