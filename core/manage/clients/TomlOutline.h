// Where each header and assignment of a TOML text is. toml++ gives the place of a value, but not of a table that is
// spread over dotted keys and several sections.
#pragma once

#include "base/platform/Result.h"

#include <QByteArray>

#include <string>
#include <vector>

namespace bk::clients {

struct TomlItem {
    using Path = std::vector<std::string>;
    /// An assignment has a line of its own; a member is one inside an inline table.
    enum class Kind { Header, Assignment, Member };

    Kind kind;
    /// From the top of the file.
    Path path;
    /// How many keys of the path the surrounding section or inline table supplies.
    size_t inherited = 0;
    qsizetype begin = 0;
    qsizetype valueBegin = 0;
    qsizetype valueEnd = 0;
    /// After the comment that ends its line, if it has a line of its own.
    qsizetype end = 0;
};

/// In the order of the text; what is inside an array is not listed. It means nothing unless the text is valid TOML.
/// Fails only for nesting past 100 levels: toml++ sets no limit on a dotted key, and would overflow the stack.
Result<std::vector<TomlItem>> outlineOf(const QByteArray& text);

} // namespace bk::clients
