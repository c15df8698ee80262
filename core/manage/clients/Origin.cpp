#include "manage/clients/Origin.h"

#include "base/platform/Files.h"
#include "base/platform/Paths.h"
#include "base/protocol/QtJson.h"
#include "manage/clients/JsonText.h"

#include <QJsonObject>

namespace bk::clients {
namespace {

struct Origin {
    bool fileExisted = true;
    /// The whole text, when it had no member at all.
    std::optional<QByteArray> file;
    /// The text of the empty servers object, when there was one.
    std::optional<QByteArray> servers;
};

QString originFile(const Client& client)
{
    return QString("%1/origins/%2-%3.json")
        .arg(paths::stateFolder(), client.id, paths::digest(client.configFile().toUtf8()));
}

/// No value without a usable record, which costs no more than an empty object left in the config.
std::optional<Origin> loadOrigin(const Client& client)
{
    constexpr qint64 maxRecordBytes = 1 << 20;
    const QJsonDocument record = qtDocument(readFile(originFile(client), maxRecordBytes).value_or(""));
    if (!record["fileExisted"].isBool())
        return {};
    const auto text = [&record](const char* key) {
        return record[key].isString() ? std::optional(QByteArray::fromBase64(record[key].toString().toLatin1()))
                                      : std::nullopt;
    };
    return Origin{record["fileExisted"].toBool(), text("file"), text("servers")};
}

/// So a comment that the user has added since keeps the object around it.
bool sameButForSpace(const QByteArray& left, const QByteArray& right)
{
    return left.simplified().replace(" ", "") == right.simplified().replace(" ", "");
}

Result<FileContent> restoreJson(const Client& client, const Origin& origin, const JsonText& config)
{
    const JsonText::Path servers{client.serversKey};
    if (!sameButForSpace(config.source(servers), origin.servers.value_or("{}")))
        return config.text();
    const auto restored = origin.servers ? config.withSource(servers, *origin.servers) : config.without(servers);
    if (!restored)
        return fail(restored.error());
    if (origin.file) {
        const auto original = JsonText::parse(*origin.file, client.syntax);
        if (original && sameButForSpace(original->text(), restored->text()))
            return origin.fileExisted ? origin.file : std::nullopt;
    }
    return restored->text();
}

} // namespace

Result<> recordOrigin(const Client& client, const FileContent& content)
{
    QJsonObject record{{"fileExisted", content.has_value()}};
    const QByteArray text = content.value_or(QByteArray());
    // TOML needs no parent for a server, so nothing but the file is created for it.
    if (client.syntax != Syntax::Toml) {
        const auto config = JsonText::parse(text, client.syntax);
        if (!config)
            return fail(config.error());
        if (config->value({}).members().empty())
            record.insert("file", QString::fromLatin1(text.toBase64()));
        else if (config->value({client.serversKey}))
            record.insert("servers", QString::fromLatin1(config->source({client.serversKey}).toBase64()));
    }
    return writePrivateFile(originFile(client), QJsonDocument(record).toJson());
}

Result<FileContent> restoreOrigin(const Client& client, const QByteArray& text)
{
    const auto origin = loadOrigin(client);
    if (!origin)
        return text;
    if (client.syntax == Syntax::Toml)
        return text.isEmpty() && !origin->fileExisted ? FileContent() : text;
    return JsonText::parse(text, client.syntax).and_then([&](const JsonText& config) {
        return restoreJson(client, *origin, config);
    });
}

} // namespace bk::clients
