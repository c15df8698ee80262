// Puts an entry into a client's config and takes it out again, leaving every other byte as it was.
// `name` is the entry's name, and the key that an install gives it; callers check that the entry exists.
#pragma once

#include "manage/clients/Client.h"

#include <QStringList>

#include <vector>

namespace bk::clients {

/// What an install does to one file. It shows our own entry alone, since the rest of a config may hold secrets.
struct Change {
    enum class Action { None, Add, Update };

    Action action = Action::None;
    QString file;
    /// Our command, arguments and home as the file has them; empty for Action::Add.
    QString before;
    QString after;
};

/// A whole config that holds just this entry, for pasting by hand.
Result<QString> configText(const Client& client, const QString& name);

/// What install() would do, or the error that it would give for the file's content. Writes nothing.
Result<Change> planInstall(const Client& client, const QString& name);
/// Adds the entry, or brings ours up to date. A server of the same name that is not ours is an error.
Result<Change> install(const Client& client, const QString& name);
/// Returns whether the config held our entry. A server of the same name that is not ours stays.
/// An entry that the config had lost is forgotten.
Result<bool> uninstall(const Client& client, const QString& name);

/// The clients whose config launches this entry, and not its namesake under another BRIDGEKEEPER_HOME.
/// One whose config cannot be read is left out.
std::vector<const Client*> clientsHolding(const QString& name);

struct Removal {
    std::vector<const Client*> clients;
    /// One for each config that may still hold the entry.
    QStringList errors;
};

/// Uninstalls from each client that holds the entry, whatever happens with the others.
Removal uninstallEverywhere(const QString& name);

} // namespace bk::clients
