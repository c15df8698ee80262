// Approves `read_more` in a client's permission rules while a server whose tools are approved one by one is imported.
// Without that, a client that cannot ask its user never gets past the first page of a result.
#pragma once

#include "manage/clients/Client.h"

#include <optional>

namespace bk::adoption {

/// One element of `permissions.allow`.
struct Approval {
    QString file;
    /// Such as `mcp__db__db_read_more`.
    QString rule;
};

/// No value unless a rule allows a single tool of the server, and none decides on `read_more` yet.
/// `server` is the client's name for it. A missing or damaged file needs nothing.
std::optional<Approval> neededApproval(const clients::Client& client, const QString& server, const QString& entry);

/// Puts the rule before the first one for a tool of the server, if it is still needed.
Result<> addApproval(const clients::Client& client, const QString& server, const Approval& approval);
/// The reverse. A file that is missing, or lacks the rule, stays as it is.
Result<> removeApproval(const clients::Client& client, const Approval& approval);

} // namespace bk::adoption
