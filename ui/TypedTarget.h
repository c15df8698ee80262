// Reads the one line in which a user names a server: a URL or a command line.
#pragma once

#include "settings/Entry.h"

namespace bk::ui {

/// An entry with only its URL or its command set; neither for a blank line. Entry::check() judges it.
Entry entryForTarget(const QString& line);

} // namespace bk::ui
