#include "relay/Failure.h"

namespace bk {
namespace {

constexpr int maxNewSessions = 3;
/// Three quick retries and three trials. A read that fails so often on a server that answers pings is at fault
/// itself, and must not keep the breaker open for all other calls.
constexpr int maxUnknownOutcomes = 6;

} // namespace

bool Failure::mayHaveRun() const
{
    switch (cause) {
    case Cause::OutcomeUnknown:
    case Cause::Crashed:
    case Cause::TimedOut: return true;
    case Cause::Rejected:
    case Cause::SessionInDoubt: return !isRefusal;
    case Cause::SessionLost:
    case Cause::Unauthorized: return status != 0 && !isRefusal;
    default: return false;
    }
}

bool Failure::resembles(const Failure& other) const
{
    const auto codeOf = [](const Failure& failure) { return failure.reply ? failure.reply->error()["code"] : Json(); };
    return cause == other.cause && status == other.status && codeOf(*this) == codeOf(other);
}

Recovery recoveryFor(Cause cause, const History& history)
{
    if (history.isEndless && (cause == Cause::OutcomeUnknown || cause == Cause::Crashed))
        return Recovery::Reissue;
    const auto onlyIf = [](bool allowed, Recovery recovery) { return allowed ? recovery : Recovery::Report; };
    switch (cause) {
    case Cause::Refused:
    case Cause::Unreachable: return Recovery::Buffer;
    case Cause::Overloaded: return Recovery::RetryFromBudget;
    case Cause::SessionLost: return onlyIf(history.lostSessions <= maxNewSessions, Recovery::HandshakeAndResend);
    case Cause::SessionInDoubt: return Recovery::CheckSession;
    case Cause::OutcomeUnknown:
        return onlyIf(history.isSafe && history.unknownOutcomes <= maxUnknownOutcomes, Recovery::RetryFromBudget);
    case Cause::Crashed: return onlyIf(history.isSafe && history.crashes == 1, Recovery::Buffer);
    case Cause::NeedsLogin: return onlyIf(history.signIns == 1, Recovery::SignInAndResend);
    case Cause::Unauthorized:
    case Cause::TimedOut:
    case Cause::Rejected:
    case Cause::Misconfigured: return Recovery::Report;
    }
    Q_UNREACHABLE();
}

} // namespace bk
