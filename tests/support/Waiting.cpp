#include "tests/support/Waiting.h"

#include "base/platform/Time.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QTimer>

namespace bk::test {

bool eventually(const std::function<bool()>& condition)
{
    // QTest::qWaitFor sleeps between turns of the loop, which would throttle a large transfer.
    QTimer wakeUp;
    wakeUp.start(10ms);
    const QDeadlineTimer deadline(20s);
    while (!condition()) {
        if (deadline.hasExpired())
            return false;
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
    return true;
}

} // namespace bk::test
