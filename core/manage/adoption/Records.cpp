#include "manage/adoption/Records.h"

#include "base/platform/Bytes.h"
#include "base/platform/Paths.h"

namespace bk::adoption {
namespace {

constexpr qint64 maxRecordsBytes = 256 << 20;

std::optional<Approval> parseApproval(const Json& item)
{
    if (!item["file"].isString() || !item["rule"].isString())
        return {};
    return Approval{item["file"].toText(), item["rule"].toText()};
}

Json approvalAsJson(const std::optional<Approval>& approval)
{
    if (!approval)
        return {};
    return Json::object({{"file", Json::text(approval->file)}, {"rule", Json::text(approval->rule)}});
}

Result<Records> parseRecords(const Json& root)
{
    const Json::Members fields = root.members();
    if (fields["version"].toNumber() > Records::formatVersion)
        return fail("it is from a newer release of Bridgekeeper; upgrade this one");
    if (!fields["version"].toNumber() || !fields["servers"].isArray())
        return fail("it is not a record of imports; mend it, or move it away");
    Records records;
    for (const Json& item : fields["servers"].elements()) {
        if (!item["definition"].isObject() || !item["file"].isString())
            return fail("a server in it lacks its file or definition; mend it, or move it away");
        records.servers.push_back({item["client"].toText(), item["file"].toText(), item["name"].toText(),
                                   item["entry"].toText(), item["definition"],
                                   QByteArray::fromBase64(item["source"].toText().toLatin1()),
                                   parseApproval(item["approval"])});
    }
    for (const Json& name : fields["madeEntries"].elements())
        records.madeEntries += name.toText();
    return records;
}

} // namespace

QString recordsFile()
{
    return paths::stateFolder() + "/imports.json";
}

Result<Records> loadRecords()
{
    return readFileIfPresent(recordsFile(), maxRecordsBytes).and_then([](const auto& bytes) -> Result<Records> {
        if (!bytes)
            return Records();
        return parseRecords(Json::parse(*bytes).value_or(Json())).transform_error([](const QString& why) {
            return QString("%1 cannot be used: %2").arg(recordsFile(), why);
        });
    });
}

Result<> saveRecords(const Records& records)
{
    std::vector<Json> servers;
    servers.reserve(records.servers.size());
    for (const Record& record : records.servers) {
        // A comment need not be UTF-8, and must come back as it was.
        servers.push_back(Json::object({{"client", Json::text(record.client)},
                                        {"file", Json::text(record.file)},
                                        {"name", Json::text(record.name)},
                                        {"entry", Json::text(record.entry)},
                                        {"definition", record.definition},
                                        {"source", Json::string(viewOf(record.source.toBase64()))},
                                        {"approval", approvalAsJson(record.approval)}}));
    }
    std::vector<Json> made;
    std::ranges::transform(records.madeEntries, std::back_inserter(made), Json::text);
    const Json root = Json::object({{"version", Json::number(Records::formatVersion)},
                                    {"servers", Json::array(servers)},
                                    {"madeEntries", Json::array(made)}});
    return writePrivateFile(recordsFile(), root.bytes() + '\n');
}

Result<LockedRecords> lockRecords()
{
    auto lock = FileLock::await(paths::runFolder() + "/imports.lock", "importing");
    if (!lock)
        return fail(lock.error());
    auto records = loadRecords();
    if (!records)
        return fail(records.error());
    return LockedRecords{std::move(*lock), std::move(*records)};
}

} // namespace bk::adoption
