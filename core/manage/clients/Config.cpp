#include "manage/clients/Config.h"

#include "base/platform/Bytes.h"
#include "manage/clients/ConfigFile.h"
#include "manage/clients/Installations.h"
#include "manage/clients/Launch.h"
#include "manage/clients/Origin.h"

namespace bk::clients {
namespace {

QString unusable(const Client& client, const QString& why)
{
    return QString("%1 cannot be used: %2. It was left as it is; mend it and try again").arg(client.configFile(), why);
}

/// The file's new content. The first server and the last one take along what had to be created for them.
Result<FileContent> contentAfter(const Client& client, const FileContent& content, const Config& before,
                                 const Config& after)
{
    const bool hadServers = !before.servers().empty();
    if (hadServers == !after.servers().empty())
        return after.text();
    if (hadServers)
        return restoreOrigin(client, after.text());
    return recordOrigin(client, content).transform([&after] { return FileContent(after.text()); });
}

} // namespace

Result<Config> Config::parse(const Client& client, const FileContent& content)
{
    const QByteArray bytes = content.value_or(QByteArray());
    const auto wrap = [&client](auto text) { return Config(client, std::move(text)); };
    const Result<Config> config = client.syntax == Syntax::Toml ? TomlText::parse(bytes).transform(wrap)
                                                                : JsonText::parse(bytes, client.syntax).transform(wrap);
    return config ? config : fail(unusable(client, config.error()));
}

const QByteArray& Config::text() const
{
    return std::visit([](const auto& text) -> const QByteArray& { return text.text(); }, text_);
}

std::vector<Server> Config::servers() const
{
    std::vector<Server> servers;
    qsizetype counted = 0;
    int line = 1;
    for (auto& member : std::visit([this](const auto& text) { return text.membersOf({client_.serversKey}); }, text_)) {
        line += static_cast<int>(QByteArrayView(text()).sliced(counted, member.offset - counted).count('\n'));
        counted = member.offset;
        servers.push_back({wholeText(member.key), std::move(member.value), member.source, line});
    }
    return servers;
}

Json Config::definition(const QString& name) const
{
    return std::visit([&](const auto& text) { return text.value(pathOf(name)); }, text_);
}

template <class Edit>
Result<Config> Config::edited(Edit edit) const
{
    const auto apply = [&](const auto& text) -> Result<Config> {
        auto result = edit(text);
        if (!result)
            return fail(unusable(client_, result.error()));
        return Config(client_, std::move(*result));
    };
    return std::visit(apply, text_);
}

Result<Config> Config::with(const QString& name, const Json& definition) const
{
    return edited([&](const auto& text) { return text.with(pathOf(name), definition); });
}

Result<Config> Config::withSource(const QString& name, const QByteArray& source) const
{
    return edited([&](const auto& text) { return text.withSource(pathOf(name), source); });
}

Result<Config> Config::withField(const QString& name, const JsonText::Path& field, const Json& value) const
{
    JsonText::Path path = pathOf(name);
    path.insert(path.end(), field.begin(), field.end());
    return edited([&](const auto& text) { return value ? text.with(path, value) : text.without(path); });
}

Result<Config> Config::without(const QString& name) const
{
    return withField(name, {}, {});
}

Result<Config> loadConfig(const Client& client)
{
    return readConfig(client).and_then(
        [&client](const FileContent& content) { return Config::parse(client, content); });
}

Result<> changeConfig(const Client& client, const std::function<Result<Config>(const Config&)>& edit)
{
    Result<Config> before = fail({});
    Result<Config> after = fail({});
    const auto rewrite = [&](const FileContent& content) -> Result<Rewrite> {
        before = Config::parse(client, content);
        after = before ? edit(*before) : before;
        if (!after)
            return fail(after.error());
        // A byte order mark goes even so, since it may be all that keeps the client from reading our entry.
        if (after->text() == before->text())
            return launchesIn(*after).empty() ? Rewrite() : Rewrite(std::in_place, content);
        return contentAfter(client, content, *before, *after).transform([](const FileContent& bytes) {
            return Rewrite(std::in_place, bytes);
        });
    };
    return editConfig(client, rewrite).and_then([&] { return recordEdit(client, *before, *after); });
}

} // namespace bk::clients
