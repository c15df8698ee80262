#include "manage/clients/Launch.h"

#include "base/platform/Paths.h"
#include "base/platform/Program.h"

#include <QFileInfo>

namespace bk::clients {
namespace {

/// Cline may move the command and its arguments into this member, which then wins.
constexpr const char* nestedKey = "transport";

} // namespace

Launch Launch::current(const QString& entry)
{
    return {program::path(), entry, paths::customHome()};
}

std::optional<Launch> Launch::read(const Json& definition)
{
    const Json::Members fields = fieldsOf(definition).members();
    const QString program = fields["command"].toText();
    const std::vector<Json> arguments = fields["args"].elements();
    if (QFileInfo(program).fileName() != QFileInfo(program::path()).fileName() || arguments.size() != 2
        || arguments[0].toString() != "connect")
        return {};
    return Launch{program, arguments[1].toText(), fields["env"][paths::homeVariable].toText()};
}

Json Launch::fieldsOf(const Json& definition)
{
    const Json nested = definition[nestedKey];
    return nested.isObject() ? nested : definition;
}

bool Launch::isOfThisHome() const
{
    return home == paths::customHome();
}

Result<Json> Launch::definitionFor(const Client& client, const Json& kept) const
{
    for (const QString& part : {program, entry, home}) {
        if (const QString variable = client.variableIn(part); !variable.isEmpty())
            return fail(QString("%1 would read %2 in '%3' as a variable; use a name or path without it")
                            .arg(client.name, variable, part));
    }
    const Json variables = kept["env"].with(paths::homeVariable, home.isEmpty() ? Json() : Json::text(home));
    Json::Members members;
    members.assign({{"type", client.namesType ? Json::string("stdio") : Json()},
                    {"command", Json::text(program)},
                    {"args", Json::array({Json::string("connect"), Json::text(entry)})},
                    {"env", variables.members().empty() ? Json() : variables}});
    Json rest = kept.without(nestedKey);
    for (const Json::Member& member : members)
        rest = rest.without(member.key);
    std::ranges::copy(rest.members(), std::back_inserter(members));
    return Json::object(members);
}

Result<Config> Launch::writtenOver(const Config& config, const QString& name) const
{
    const Json definition = config.definition(name);
    const Launch old = read(definition).value_or(Launch());
    const auto field = [&definition](JsonText::Path path) {
        if (definition[nestedKey].isObject())
            path.insert(path.begin(), nestedKey);
        return path;
    };
    return config.withField(name, field({"command"}), Json::text(program)).and_then([&](const Config& edited) {
        if (old.home == home)
            return Result<Config>(edited);
        return edited.withField(name, field({"env", paths::homeVariable}), home.isEmpty() ? Json() : Json::text(home));
    });
}

std::map<QString, Launch> launchesIn(const Config& config)
{
    std::map<QString, Launch> launches;
    for (const Server& server : config.servers()) {
        if (const auto launch = Launch::read(server.definition))
            launches.emplace(server.name, *launch);
    }
    return launches;
}

std::optional<QString> nameLaunching(const Config& config, const QString& entry, Homes homes)
{
    for (const auto& [name, launch] : launchesIn(config)) {
        if (launch.entry == entry && (homes == Homes::Any || launch.isOfThisHome()))
            return name;
    }
    return {};
}

} // namespace bk::clients
