#include "app/commands/Orders.h"

#include <QCoreApplication>
#include <QTimer>

namespace bk::cli {
namespace {

constexpr Duration answerTimeout = 5s;
/// Longer than the Supervisor waits before it kills a silent worker.
constexpr Duration quitTimeout = 12s;

QString noAnswer()
{
    return QString("the Supervisor did not answer within %1; it may be stopped or stuck, so end its process and "
                   "start it again")
        .arg(formatDuration(answerTimeout));
}

} // namespace

bool waitUntil(const std::function<bool()>& condition, Duration timeout)
{
    const Instant deadline = systemClock().now() + timeout;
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
    return waitUntil(settled, answerTimeout) ? Result<>() : fail(noAnswer());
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
    waitUntil([&answer] { return answer.has_value(); }, answerTimeout);
    return answer.value_or(fail(noAnswer())).transform([] { return true; });
}

Result<> quitSupervisor(Observer& observer, bool isImmediate, const std::function<bool()>& hasEnded)
{
    const qint64 pid = observer.status().supervisorPid;
    Instant deadline = systemClock().now() + quitTimeout;
    QStringList announced;
    while (systemClock().now() < deadline) {
        // The order is repeated, because each answer proves that the Supervisor and its status are live.
        const auto isAnswered = std::make_shared<bool>();
        observer.order({control::Verb::Quit, {}, isImmediate}, [isAnswered](const Result<>&) { *isAnswered = true; });
        if (waitUntil(hasEnded, 1s))
            return {};
        QStringList busy;
        for (const EntryStatus& entry : observer.status().entries) {
            if (entry.isFinishingCalls)
                busy += entry.name;
        }
        if (busy.isEmpty() || !*isAnswered)
            continue;
        deadline = systemClock().now() + quitTimeout;
        if (std::exchange(announced, busy) != busy)
            print(QString("Waiting for the calls in flight to %1; `bridgekeeper quit --now` ends them.")
                      .arg(busy.join(", ")));
    }
    return fail(QString("the Supervisor has not ended after %1; end process %2 by hand")
                    .arg(formatDuration(quitTimeout), QString::number(pid)));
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
