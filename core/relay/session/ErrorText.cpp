#include "relay/session/ErrorText.h"

#include "base/platform/Words.h"

namespace bk {
namespace {

constexpr const char* tryLater = "Try again in a minute; if it keeps failing, ask the user to check the server.";

} // namespace

ErrorText ErrorText::failed(const Failure& failure)
{
    const auto error = [&failure](const char* event, const QString& advice) {
        return ErrorText{failure.code, event + because(failure.detail), advice};
    };
    if (failure.delivery == Delivery::NotSent)
        return failure.isPermanent ? gaveUp(failure.error()) : error("cannot be reached", tryLater);

    switch (failure.code) {
    case ErrorCode::Overloaded:
        return error("is overloaded", failure.retryAfter > 0ms
                                          ? QString("Try again in %1.").arg(formatDuration(failure.retryAfter))
                                          : tryLater);
    case ErrorCode::SessionLost: return error("keeps losing its session", tryLater);
    case ErrorCode::NeedsLogin:
    case ErrorCode::Unauthorized:
        return error("refused the credentials", "Ask the user to sign in again or to check the token.");
    case ErrorCode::ConnectionCut:
    case ErrorCode::BadGateway: return error("gave no reply", "Other calls can go on.");
    case ErrorCode::ProcessEnded:
    case ErrorCode::WorkerEnded:
        return error("ended during the call", "It is being restarted, so other calls can go on.");
    case ErrorCode::TimedOut: return error("did not finish in time", "Try a smaller request.");
    case ErrorCode::Closed: return closing(failure.detail);
    default:
        return error("failed this call",
                     "The same request will probably fail again: change it, or ask the user to check the server.");
    }
}

ErrorText ErrorText::waitedTooLong(Duration maxWait, const Error& reason)
{
    return {reason.code, "was not available for " + formatDuration(maxWait) + because(reason.message), tryLater};
}

ErrorText ErrorText::dropped(const Error& reason)
{
    return {reason.code, "is not available, and this call was dropped from the full buffer" + because(reason.message),
            tryLater};
}

ErrorText ErrorText::tooManyCalls(size_t calls, qsizetype bytes)
{
    return {ErrorCode::Overloaded,
            QString("has %1 calls or %2 MiB from this client under way already").arg(calls).arg(bytes >> 20),
            "Wait for their replies, or cancel them, then try again."};
}

ErrorText ErrorText::gaveUp(const Error& reason)
{
    return {reason.code, "is not available" + because(reason.message),
            "Ask the user to check the server and its settings, then try again."};
}

ErrorText ErrorText::needsLogin(const Error& reason, const QString& entry)
{
    const QString how = entry.isEmpty() ? "in the browser window that a call opens, or at the URL in this server's log"
                                        : QString("in Bridgekeeper's tray or with `bridgekeeper login %1`").arg(entry);
    return {ErrorCode::NeedsLogin, "needs a sign-in" + because(reason.message),
            QString("Ask the user to sign in %1, then try again.").arg(how)};
}

ErrorText ErrorText::switchedOff()
{
    return {ErrorCode::Closed, "is switched off",
            "Ask the user to switch it on in Bridgekeeper's tray or with `bridgekeeper enable`."};
}

ErrorText ErrorText::closing(const QString& reason)
{
    return {ErrorCode::Closed, "had not answered when the connection was closed" + because(reason),
            "Try again once it is back."};
}

QString ErrorText::text(const QString& server, bool mayHaveRun, bool isSafe) const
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
