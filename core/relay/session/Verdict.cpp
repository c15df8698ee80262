#include "relay/session/Verdict.h"

#include "base/platform/Words.h"

namespace bk {
namespace {

constexpr const char* tryLater = "Try again in a minute; if it keeps failing, ask the user to check the server.";

} // namespace

Verdict Verdict::failed(const Failure& failure)
{
    const QString detail = because(failure.detail);
    switch (failure.cause) {
    case Cause::Refused:
    case Cause::Unreachable: return {"cannot be reached" + detail, tryLater};
    case Cause::Overloaded:
        return {"is overloaded" + detail, failure.retryAfter > 0ms
                                              ? QString("Try again in %1.").arg(formatDuration(failure.retryAfter))
                                              : tryLater};
    case Cause::SessionLost: return {"keeps losing its session" + detail, tryLater};
    case Cause::NeedsLogin:
    case Cause::Unauthorized:
        return {"refused the credentials" + detail, "Ask the user to sign in again or to check the token."};
    case Cause::OutcomeUnknown: return {"gave no reply" + detail, "Other calls can go on."};
    case Cause::Crashed: return {"ended during the call" + detail, "It is being restarted, so other calls can go on."};
    case Cause::TimedOut: return {"did not finish in time" + detail, "Try a smaller request."};
    case Cause::SessionInDoubt:
    case Cause::Rejected:
        return {"failed this call" + detail,
                "The same request will probably fail again: change it, or ask the user to check the server."};
    case Cause::Misconfigured: return gaveUp(failure.detail);
    }
    Q_UNREACHABLE();
}

Verdict Verdict::waitedTooLong(Duration maxWait, const QString& reason)
{
    return {QString("was not available for %1").arg(formatDuration(maxWait)) + because(reason), tryLater};
}

Verdict Verdict::dropped(const QString& reason)
{
    return {"is not available, and this call was dropped from the full buffer" + because(reason), tryLater};
}

Verdict Verdict::tooMuchAtOnce(size_t calls, qsizetype bytes)
{
    return {QString("has %1 calls or %2 MiB from this client under way already").arg(calls).arg(bytes >> 20),
            "Wait for their replies, or cancel them, then try again."};
}

Verdict Verdict::gaveUp(const QString& reason)
{
    return {"is not available" + because(reason), "Ask the user to check the server and its settings, then try again."};
}

Verdict Verdict::needsLogin(const QString& reason, const QString& entry)
{
    const QString how = entry.isEmpty() ? "in the browser window that a call opens, or at the URL in this server's log"
                                        : QString("in Bridgekeeper's tray or with `bridgekeeper login %1`").arg(entry);
    return {"needs a sign-in" + because(reason), QString("Ask the user to sign in %1, then try again.").arg(how)};
}

Verdict Verdict::switchedOff()
{
    return {"is switched off", "Ask the user to switch it on in Bridgekeeper's tray or with `bridgekeeper enable`."};
}

Verdict Verdict::closing(const QString& reason)
{
    return {"had not answered when the connection was closed" + because(reason), "Try again once it is back."};
}

QString Verdict::text(const QString& server, bool mayHaveRun, bool isSafe) const
{
    const char* outcome = "The call was not run.";
    if (mayHaveRun) {
        outcome = isSafe ? "The call may have run, but it changes nothing and is safe to repeat."
                         : "The call may have run and was not repeated: check its effect before calling again.";
    }
    return QString("Bridgekeeper: the MCP server %1 %2%3 %4 %5")
        .arg(server, event, event.endsWith('.') ? "" : ".", outcome, advice);
}

} // namespace bk
