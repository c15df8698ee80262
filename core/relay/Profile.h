// What each known MCP client can take, found by the name that the client gives itself.
#pragma once

#include <QString>

#include <array>
#include <string_view>

namespace bk {

struct Profile {
    /// The value of `--profile`.
    std::string_view id;
    /// Each `clientInfo.name`, in lower case and with `-` for a space or a slash. One `*` stands for any text.
    std::array<std::string_view, 3> names;
    /// False when a script may get the results. It would take a summary for the data, and write that back.
    bool resultsGoToModel = true;
    /// The largest page. It is lower for a client that would cut a page of the usual size.
    qsizetype maxPageBytes = 40'000;
    /// The number of lines after which the client cuts a result, or 0 if it counts none.
    qsizetype maxPageLines = 0;
    /// The model sees no `content` of a result that has `structuredContent`.
    bool prefersStructuredContent = false;
};

/// Both return the profile `none`, which changes nothing, when no other matches.
const Profile& profileWithId(const QString& id);
const Profile& profileOfClient(const QString& clientName);

} // namespace bk
