// One failure of each kind that the failure table tells apart.
#pragma once

#include "relay/Failure.h"

namespace bk::test {

namespace failures {

inline const Failure refused = Failure::notSent(ErrorCode::ConnectionRefused, "connection refused");
inline const Failure unreachable = Failure::notSent(ErrorCode::Unreachable, "no route");
inline const Failure misconfigured = Failure::permanent({ErrorCode::Misconfigured, "a bad setting"});
inline const Failure overloaded = Failure::refused(ErrorCode::Overloaded, "HTTP 429");
inline const Failure sessionLost = Failure::refused(ErrorCode::SessionLost, "no such session");
inline const Failure needsLogin = Failure::refused(ErrorCode::NeedsLogin, "HTTP 401");
inline const Failure unauthorized = Failure::refused(ErrorCode::Unauthorized, "HTTP 401");
inline const Failure notFound{Delivery::MaybeRan, ErrorCode::NotFound, "HTTP 404", 404};
inline const Failure sessionInDoubt{Delivery::MaybeRan, ErrorCode::SessionInDoubt, "bad session", 400};
inline const Failure cutOff = Failure::maybeRan(ErrorCode::ConnectionCut, "cut");
inline const Failure crashed = Failure::maybeRan(ErrorCode::ProcessEnded, "it exited");
inline const Failure timedOut = Failure::maybeRan(ErrorCode::TimedOut, "no reply");
inline const Failure rejected{Delivery::MaybeRan, ErrorCode::Rejected, "its words", 422};
inline const Failure serverError{Delivery::MaybeRan, ErrorCode::Rejected, "its words", 500};

inline Failure overloadedFor(Duration retryAfter)
{
    Failure failure = overloaded;
    failure.retryAfter = retryAfter;
    return failure;
}

} // namespace failures

} // namespace bk::test
