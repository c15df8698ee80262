// Brings a client's servers under Bridgekeeper: first a plan, which writes nothing, then the change itself.
// The caller has a running Supervisor reload afterwards.
#pragma once

#include "base/protocol/Json.h"
#include "base/settings/Entry.h"
#include "manage/adoption/Approvals.h"
#include "manage/clients/Client.h"

#include <vector>

namespace bk::adoption {

/// What an import does with one server.
struct Row {
    enum class Action {
        Add,
        /// An identical entry exists, and the client will use that.
        Merge,
        Skip,
    };

    /// The client's name for the server, which stays.
    QString name;
    Action action = Action::Skip;
    /// Unset for Action::Skip. Its name differs from the row's when that is taken. The caller may change its options.
    Entry entry;
    /// What it becomes, with secrets masked, or why it is skipped.
    QString summary;
    bool mayNeedSignIn = false;
    /// As the config had it when the plan was made. It may hold secrets.
    Json definition;
    /// The rule that the client's permissions gain. The summary names it.
    std::optional<Approval> approval;

    bool canBeShared() const;
};

struct Plan {
    const clients::Client* client = nullptr;
    /// In the config's order, without the servers that already launch Bridgekeeper. The caller may erase rows.
    std::vector<Row> rows;
    /// Sentences on what applyImport() could not do, although the servers were imported.
    QStringList warnings;

    bool changesAnything() const;
};

/// How the local servers of a plan will run.
struct LocalChoices {
    bool lazy = false;
    bool shared = false;
};

Result<Plan> planImport(const clients::Client& client, LocalChoices choices = {});

/// Returns the plan as it was carried out. Names and merges are decided again, so plans for several clients may be
/// made first and applied one after another. A server that has changed since the plan was made is skipped.
Result<Plan> applyImport(const Plan& plan);

} // namespace bk::adoption
