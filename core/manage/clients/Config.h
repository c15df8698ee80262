// A client's user-level servers, whatever the syntax of its config. An edit returns a new Config in which one range
// of the text differs.
#pragma once

#include "base/platform/UserFile.h"
#include "manage/clients/JsonText.h"
#include "manage/clients/TomlText.h"

#include <variant>

namespace bk::clients {

struct Server {
    /// The client's own name for it.
    QString name;
    /// As standard JSON, and not always an object. A TOML date becomes a string.
    Json definition;
    /// As it is written, comments included, for Config::withSource().
    QByteArray source;
    int line = 0;
};

class Config {
public:
    /// A missing or empty file has no servers. Every error of this class names the file.
    static Result<Config> parse(const Client& client, const FileContent& content);

    const QByteArray& text() const;
    /// In the order of the file. Of repeated names the last counts, as it does for the clients.
    std::vector<Server> servers() const;
    /// No value when there is no such server.
    Json definition(const QString& name) const;

    /// Replaces the server's definition, or adds the server.
    Result<Config> with(const QString& name, const Json& definition) const;
    /// Gives an existing server the Server::source that it had earlier. In TOML that fails once the file declares its
    /// servers in another way; with() still works then.
    Result<Config> withSource(const QString& name, const QByteArray& source) const;
    /// Sets one field of a server, or removes it for no value, and leaves the others as they are written.
    Result<Config> withField(const QString& name, const JsonText::Path& field, const Json& value) const;
    Result<Config> without(const QString& name) const;

private:
    using Text = std::variant<JsonText, TomlText>;

    Config(Client client, Text text) : client_(std::move(client)), text_(std::move(text)) {}

    JsonText::Path pathOf(const QString& name) const { return {client_.serversKey, name.toStdString()}; }
    template <class Edit>
    Result<Config> edited(Edit edit) const;

    Client client_;
    Text text_;
};

Result<Config> loadConfig(const Client& client);

/// Reads the config, backs it up and replaces it with what `edit` returns; the same text writes nothing. Should the
/// client write the file in between, `edit` runs again. Each entry of ours that the edit adds is recorded, and each
/// that it takes out is forgotten (see Installations.h).
Result<> changeConfig(const Client& client, const std::function<Result<Config>(const Config&)>& edit);

} // namespace bk::clients
