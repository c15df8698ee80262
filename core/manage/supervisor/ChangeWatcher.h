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

    /// Looks now, for a system that has run out of file watches.
    void lookSoon();

signals:
    void settingsChanged();
    /// Another program stands in the place of ours, and it runs.
    void programReplaced();

private:
    void watch();
    void look();

    QFileSystemWatcher watcher_;
    Timer timer_;
    QProcess versionCheck_;
    QByteArray settings_;
    QByteArray program_;
};

} // namespace bk
