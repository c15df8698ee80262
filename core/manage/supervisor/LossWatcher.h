// Notices that a client's config has lost an entry that was installed in it, and that it has it again.
#pragma once

#include "base/platform/Timer.h"

#include <QFileSystemWatcher>

#include <map>

namespace bk {

class LossWatcher : public QObject {
    Q_OBJECT
public:
    LossWatcher();

    /// The ids of the clients that have lost the entry.
    QStringList lostFrom(const QString& entry) const;

signals:
    void changed();

private:
    void watch(const QStringList& files);
    void look();

    QFileSystemWatcher watcher_;
    Timer timer_;
    /// The identity of every watched file, so that a change to another file in its folder causes no parsing.
    QByteArrayList identities_;
    std::map<QString, QStringList> losses_;
};

} // namespace bk
