#include "manage/clients/Installations.h"

#include "base/platform/Files.h"
#include "base/platform/Paths.h"
#include "base/protocol/QtJson.h"
#include "manage/clients/Launch.h"

namespace bk::clients {
namespace {

using Installations = std::vector<Installation>;

/// The same for any order and spacing, which a client changes when it saves.
QString digestOf(const Json& definition)
{
    return paths::digest(qtDocument(Json::array({definition}).bytes()).toJson());
}

QByteArray serialized(const Installations& all)
{
    std::vector<Json> rows;
    for (const Installation& one : all) {
        rows.push_back(Json::object({{"client", Json::string(one.client->id)},
                                     {"file", Json::text(one.file)},
                                     {"name", Json::text(one.name)},
                                     {"entry", Json::text(one.entry)},
                                     {"definition", one.definition},
                                     {"displaced", Json::text(one.displaced)}}));
    }
    return Json::array(rows).bytes();
}

Result<> updateInstallations(const std::function<void(Installations&)>& update)
{
    const auto lock = FileLock::await(paths::runFolder() + "/installations.lock", "recording an installation");
    if (!lock)
        return fail(lock.error());
    Installations all = installations();
    const QByteArray before = serialized(all);
    update(all);
    const QByteArray after = serialized(all);
    return after == before ? Result<>() : writePrivateFile(installationsFile(), after);
}

QString ejectionMarker()
{
    return paths::stateFolder() + "/ejected";
}

/// Reads each config once.
class LossFinder {
public:
    bool isLost(const Installation& one)
    {
        auto [known, isNew] = launches_.try_emplace(one.file);
        auto& launches = known->second;
        if (isNew)
            launches = loadConfig(one.client->at(one.file)).transform(launchesIn);
        return launches && std::ranges::none_of(*launches, [&one](const auto& named) {
                   return named.second.entry == one.entry && named.second.isOfThisHome();
               });
    }

private:
    std::map<QString, Result<std::map<QString, Launch>>> launches_;
};

} // namespace

QString installationsFile()
{
    return paths::stateFolder() + "/installations.json";
}

std::vector<Installation> installations()
{
    // A damaged record costs only the notice of a loss, and the next edit of each config fills it again.
    constexpr qint64 maxRecordBytes = 16 << 20;
    const Json rows = readFile(installationsFile(), maxRecordBytes).and_then(Json::parse).value_or(Json());
    Installations all;
    for (const Json& row : rows.elements()) {
        if (const auto client = findClient(row["client"].toText())) {
            all.push_back({*client, row["file"].toText(), row["name"].toText(), row["entry"].toText(),
                           row["definition"], row["displaced"].toText()});
        }
    }
    return all;
}

std::vector<Installation> lostInstallations()
{
    Installations all = installations();
    LossFinder finder;
    std::erase_if(all, [&finder](const Installation& one) { return !finder.isLost(one); });
    return all;
}

Result<> repair(const Installation& installation)
{
    const Client client = installation.client->at(installation.file);
    const auto definition = Launch::current(installation.entry).definitionFor(client, installation.definition);
    if (!definition)
        return fail(definition.error());
    return changeConfig(client, [&](const Config& config) -> Result<Config> {
        const Json present = config.definition(installation.name);
        if (const auto launch = Launch::read(present); launch && launch->entry == installation.entry)
            return Launch::current(installation.entry).writtenOver(config, installation.name);
        if (present && digestOf(present) != installation.displaced)
            return fail(QString("%1 now has another server named '%2', and was left as it is; rename or remove that "
                                "server, or accept the loss with `bridgekeeper uninstall`")
                            .arg(installation.file, installation.name));
        return config.with(installation.name, *definition);
    });
}

Result<> forgetInstallations(const QString& entry, const Client* client)
{
    LossFinder finder;
    return updateInstallations([&](Installations& all) {
        std::erase_if(all, [&](const Installation& one) {
            return one.entry == entry
                   && (client == nullptr || (qstrcmp(one.client->id, client->id) == 0 && finder.isLost(one)));
        });
    });
}

bool isEjected()
{
    return QFile::exists(ejectionMarker());
}

Result<> markEjected()
{
    return writePrivateFile(ejectionMarker(), {});
}

Result<> recordEdit(const Client& client, const Config& before, const Config& after)
{
    const auto row = findClient(client.id);
    if (!row)
        return fail(row.error());
    const QString file = client.configFile();
    const auto had = launchesIn(before);
    const auto has = launchesIn(after);
    if (has.size() > had.size())
        QFile::remove(ejectionMarker());
    const auto wasTakenOut = [&](const Installation& one) {
        return !has.contains(one.name)
               && std::ranges::any_of(had, [&one](const auto& named) { return named.second.entry == one.entry; });
    };
    return updateInstallations([&](Installations& all) {
        std::erase_if(all, [&](const Installation& one) { return one.file == file && wasTakenOut(one); });
        for (const auto& named : has) {
            const QString& name = named.first;
            if (!named.second.isOfThisHome())
                continue;
            const auto known = std::ranges::find_if(
                all, [&](const Installation& one) { return one.file == file && one.name == name; });
            Installation& one = known != all.end() ? *known : all.emplace_back(Installation{*row, file, name});
            one.entry = named.second.entry;
            one.definition = after.definition(name);
            if (const Json old = before.definition(name); old && !had.contains(name))
                one.displaced = digestOf(old);
        }
    });
}

} // namespace bk::clients
