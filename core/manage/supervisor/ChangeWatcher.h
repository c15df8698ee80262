// Notices that the settings file was edited by hand, or that the program was upgraded.
#pragma once

#include "base/platform/Timer.h"

#include <QFileSystemWatcher>
#include <QProcess>

namespace bk {

class ChangeWatcher : public QObject {
    Q_OBJECT
public:
    ChangeWatcher();

    /// Checks both files without waiting for a notification, since a system may have run out of file watches.
    void checkSoon();

signals:
    void settingsChanged();
    /// The program's file has been replaced, and the new one starts.
    void programReplaced();

private:
    void watch();
    void check();

    QFileSystemWatcher watcher_;
    Timer timer_;
    QProcess versionCheck_;
    QByteArray settings_;
    QByteArray program_;
};

} // namespace bk
