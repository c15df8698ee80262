// Finds out, without blocking, whether an entry that is not saved yet leads to a working server.
#pragma once

#include "manage/probe/Probe.h"

namespace bk::ui {

/// Destroying it abandons the test, and ends the server that it started.
class ConnectionTest {
public:
    using Done = std::function<void(const Result<QStringList>& toolNames)>;

    /// Signs in first if the server needs that, and gives `showPage` the page for it.
    /// `done` runs once, and must not destroy the test.
    ConnectionTest(const Entry& entry, const std::function<void(const QUrl&)>& showPage, const Done& done);
    ~ConnectionTest() { release(); }
    Q_DISABLE_COPY_MOVE(ConnectionTest)

private:
    void probe(const Entry& entry, const Done& done);
    void release();

    QObject signIn_;
    std::unique_ptr<Probe> probe_;
};

} // namespace bk::ui
