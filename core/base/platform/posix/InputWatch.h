// Notices a child that has closed its stdin and lives on. No write would fail, since we too hold the pipe's read end.
#pragma once

#include "base/platform/Descriptor.h"
#include "base/platform/Timer.h"

#include <QProcess>
#include <QSocketNotifier>

namespace bk::posix {

/// Looks a second after input has arrived, so an idle child costs nothing. It needs /proc, and is silent without.
class InputWatch : public QObject {
public:
    /// Deletes itself when the process ends. Until then it may replace `readEnd` by another for the same pipe.
    InputWatch(QProcess& process, Descriptor& readEnd, std::function<void()> onClosed);

private:
    void look();

    Descriptor& readEnd_;
    std::function<void()> onClosed_;
    QSocketNotifier hasInput_;
    Timer timer_{[this] { look(); }};
};

} // namespace bk::posix
