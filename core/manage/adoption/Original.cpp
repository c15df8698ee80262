#include "manage/adoption/Original.h"

#include "base/protocol/QtJson.h"
#include "manage/adoption/AllowedTools.h"
#include "manage/adoption/Definition.h"
#include "manage/adoption/Plain.h"
#include "manage/clients/Launch.h"

#include <map>

namespace bk::adoption {
namespace {

using Path = clients::JsonText::Path;

/// A client that saves its config lays it out anew.
bool meansTheSame(const Json& left, const Json& right)
{
    const auto parsed = [](const Json& value) { return qtDocument('[' + value.bytes() + ']'); };
    return parsed(left) == parsed(right);
}

/// Where a program's variables go; empty for a remote server, which has none.
Path variablesPath(const Json& definition)
{
    if (definition["transport"].isObject())
        return definition["transport"]["command"] ? Path{"transport", "env"} : Path();
    if (definition["command"].isObject())
        return {"command", "env"};
    return definition["command"] ? Path{"env"} : Path();
}

/// The fields to set, and those with no value to remove.
std::map<Path, Json> editsSinceImport(const Json& launch, const Json& original)
{
    std::map<Path, Json> edits;
    for (const Json& side : {launch, original}) {
        for (const Json::Member& field : clientsOwnKeys(side).members()) {
            if (!meansTheSame(launch[field.key], original[field.key]))
                edits[{field.key}] = launch[field.key];
        }
    }
    for (const auto& [name, value] : addedVariables(launch)) {
        if (Path path = variablesPath(original); !path.empty()) {
            path.push_back(name);
            edits[path] = value;
        }
    }
    return edits;
}

bool launches(const Json& definition, const QString& entry)
{
    const auto launch = clients::Launch::read(definition);
    return launch && launch->entry == entry && launch->isOfThisHome();
}

} // namespace

const Record* recordOf(const clients::Server& server, const clients::Config& config, const std::vector<Record>& records)
{
    const auto launch = clients::Launch::read(server.definition);
    if (!launch || !launch->isOfThisHome())
        return nullptr;
    const Record* renamed = nullptr;
    for (const Record& record : records) {
        if (record.entry != launch->entry)
            continue;
        if (record.name == server.name)
            return &record;
        if (!launches(config.definition(record.name), record.entry))
            renamed = &record;
    }
    return renamed;
}

Result<clients::Config> withOriginal(const clients::Config& config, const clients::Server& server, const Record& record)
{
    // In TOML the source holds the name, and does not fit a file that now declares its servers in another way.
    auto restored = config.withSource(server.name, record.source);
    if (!restored || !meansTheSame(restored->definition(server.name), record.definition))
        restored = config.with(server.name, record.definition);
    const Json launch = withoutReadMoreAllowed(server.definition, record.entry, record.definition);
    for (const auto& [path, value] : editsSinceImport(launch, record.definition)) {
        if (restored)
            restored = restored->withField(server.name, path, value);
    }
    return restored;
}

} // namespace bk::adoption
