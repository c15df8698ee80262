#include "app/commands/Orders.h"

#include <QCoreApplication>
#include <QTimer>

namespace bk::cli {
namespace {

constexpr Duration answerPatience = 5s;

QString noAnswer()
{
    return QString("the Supervisor did not answer within %1; it may be stopped or stuck, so end its process and "
                   "start it again")
        .arg(formatDuration(answerPatience));
}

} // namespace

bool waitUntil(const std::function<bool()>& condition, Duration patience)
{
    const Instant deadline = systemClock().now() + patience;
    // Wakes the loop for the deadline, and for conditions that no event announces.
    QTimer tick;
    tick.start(10ms);
    while (!condition()) {
        if (systemClock().now() >= deadline)
            return false;
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    return true;
}

Result<> awaitStatus(const Observer& observer)
{
    const auto settled = [&observer] { return observer.status().supervisorPid != 0 || !observer.isAttached(); };
    return waitUntil(settled, answerPatience) ? Result<>() : fail(noAnswer());
}

Exit noSupervisor()
{
    return refuse("no Supervisor is running; one starts with the tray, with `bridgekeeper supervise`, or when a "
                  "client needs it",
                  Exit::NoSupervisor);
}

Result<bool> giveOrder(const control::Order& order)
{
    std::optional<Result<>> answer;
    Observer observer;
    if (!observer.attach())
        return false;
    observer.order(order, [&answer](const Result<>& result) { answer = result; });
    waitUntil([&answer] { return answer.has_value(); }, answerPatience);
    return answer.value_or(fail(noAnswer())).transform([] { return true; });
}

void announceSettings()
{
    if (const auto followed = giveOrder({control::Verb::Reload}); !followed)
        warn("the change is saved, but " + followed.error());
}

Exit concludeChange(const Result<>& result, const QString& success)
{
    if (result)
        announceSettings();
    return conclude(result, success);
}

} // namespace bk::cli
