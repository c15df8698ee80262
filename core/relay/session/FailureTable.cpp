#include "relay/session/FailureTable.h"

namespace bk {
namespace {

constexpr int maxNewSessions = 3;
/// Three quick retries and three trials. A read that fails so often on a server that answers pings is at fault
/// itself, and must not keep the breaker open for all other calls.
constexpr int maxCutOffs = 6;

Recovery onlyIf(bool isAllowed, Recovery recovery)
{
    return isAllowed ? recovery : Recovery::Report;
}

Recovery afterRefusal(const Failure& failure, const History& history)
{
    switch (failure.code) {
    case ErrorCode::Overloaded: return Recovery::RetryFromBudget;
    case ErrorCode::NotFound:
    case ErrorCode::SessionLost: return onlyIf(history.lostSessions <= maxNewSessions, Recovery::HandshakeAndResend);
    case ErrorCode::NeedsLogin: return onlyIf(history.signIns == 1, Recovery::SignInAndResend);
    default: return Recovery::Report;
    }
}

Recovery whenItMayHaveRun(const Failure& failure, const History& history)
{
    if (history.isEndless && (failure.isCutOff() || failure.isCrash() || failure.code == ErrorCode::Closed))
        return Recovery::Reissue;
    if (failure.concernsSession())
        return Recovery::CheckSession;
    if (failure.isCutOff())
        return onlyIf(history.isSafe && history.cutOffs <= maxCutOffs, Recovery::RetryFromBudget);
    return onlyIf(failure.isCrash() && history.isSafe && history.crashes == 1, Recovery::Buffer);
}

} // namespace

void History::add(const Failure& failure)
{
    lostSessions += failure.saysSessionIsLost() && !failure.mayHaveRun() ? 1 : 0;
    cutOffs += failure.isCutOff() ? 1 : 0;
    crashes += failure.isCrash() ? 1 : 0;
    signIns += failure.code == ErrorCode::NeedsLogin ? 1 : 0;
    hasMet401 = hasMet401 || failure.isUnauthenticated();
}

Recovery recoveryFor(const Failure& failure, const History& history)
{
    switch (failure.delivery) {
    case Delivery::NotSent: return onlyIf(!failure.isPermanent, Recovery::Buffer);
    case Delivery::Refused: return afterRefusal(failure, history);
    case Delivery::MaybeRan: return whenItMayHaveRun(failure, history);
    }
    Q_UNREACHABLE();
}

} // namespace bk
