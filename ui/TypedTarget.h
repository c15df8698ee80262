// Reads the text in which a user names servers: a URL, a command line, a manifest or a pasted snippet.
#pragma once

#include "manage/adoption/Snippet.h"

namespace bk::ui {

/// One server, or several from a snippet; none for blank text. Each has a suggested name, which differs from `taken`
/// and from the others. Entry::check() judges the entries.
Result<std::vector<adoption::PastedServer>> readTarget(const QString& text, QStringList taken);

/// The text that readTarget() takes for this entry's URL, command or manifest.
QString targetText(const Entry& entry);

} // namespace bk::ui
