// Times, paths and advice as the windows write them.
#pragma once

#include "base/ipc/Activity.h"

#include <QUrl>

namespace bk::ui {

/// As in "14:03:27", with the date unless it is today.
QString clockText(WallTime time);
/// As in "0.4 ms", "38 ms" or "2.1 s".
QString callTimeText(std::chrono::microseconds time);

QString signInAdvice(const QUrl& page);

/// With `~` for the home folder.
QString shortPath(const QString& path);

} // namespace bk::ui
