// Where other programs keep their settings on each system.
#pragma once

#include "base/platform/System.h"

#include <QProcessEnvironment>

namespace bk {

/// A value, so that the paths of every system can be tested on any.
struct UserFolders {
    System system = System::Linux;
    QString home;
    QProcessEnvironment environment;

    static UserFolders current();

    /// The variable's value as an absolute path, or `fallback` when it is unset or empty.
    QString variable(const char* name, const QString& fallback = {}) const;
    /// Where a desktop application's settings go: XDG_CONFIG_HOME, Application Support or APPDATA.
    QString applicationSettings() const;
    /// The same for a program that prefers `~/.config` on macOS.
    QString dotConfig() const;
};

} // namespace bk
