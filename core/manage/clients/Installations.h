// Remembers each entry that was written into a config, so that one which a client overwrites can be noticed and put
// back. changeConfig() keeps the record, so an entry that was uninstalled is not lost.
#pragma once

#include "manage/clients/Config.h"

namespace bk::clients {

struct Installation {
    /// A row of clientTable().
    const Client* client = nullptr;
    /// Kept because a Supervisor may lack the variable that moved the config.
    QString file;
    /// The client's own name for the server.
    QString name;
    QString entry;
    Json definition;
    /// A digest of the server that an import replaced, which a repair may therefore replace again.
    QString displaced;
};

/// The file that holds the record.
QString installationsFile();
std::vector<Installation> installations();

/// Those whose config no longer launches the entry, under any name. A config that cannot be read has lost nothing.
std::vector<Installation> lostInstallations();
/// Writes it back, with today's path. Another server that has taken the name since is an error.
Result<> repair(const Installation& installation);
/// Accepts the loss: in one client or, for null, in all.
Result<> forgetInstallations(const QString& entry, const Client* client = nullptr);

/// Whether `eject` has run, and nothing has been installed since.
bool isEjected();
Result<> markEjected();

/// For changeConfig(): brings the record in line with an edit.
Result<> recordEdit(const Client& client, const Config& before, const Config& after);

} // namespace bk::clients
