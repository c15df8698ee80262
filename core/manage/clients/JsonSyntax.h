// Checks JSON as a client would read it, and names the line of a fault.
// No packaged parser tells where comments and trailing commas are, so those are blanked out here before parsing.
#pragma once

#include "manage/clients/Client.h"

#include <QByteArray>

#include <vector>

namespace bk::clients {

/// Two views of a text, each as long as the text, so that one offset means the same place in all three.
struct Blanked {
    /// With spaces in place of comments.
    QByteArray code;
    /// With spaces in place of trailing commas too: standard JSON.
    QByteArray standard;
    /// The offset just past each `//` comment, in order.
    std::vector<qsizetype> lineCommentEnds;
};

/// A text with no value in it passes. The error never quotes the text, which may hold secrets.
Result<Blanked> checkSyntax(const QByteArray& text, Syntax syntax);

} // namespace bk::clients
