// The one table that says what to do about a message that failed.
#pragma once

#include "relay/Failure.h"

namespace bk {

enum class Recovery { Buffer, RetryFromBudget, HandshakeAndResend, CheckSession, SignInAndResend, Reissue, Report };

/// What the table needs to know about the message.
struct History {
    /// Counts a failure. The table expects the one at hand to be counted.
    void add(const Failure& failure);

    /// Running it twice does no harm.
    bool isSafe = false;
    /// It stays open for as long as the client wants it to.
    bool isEndless = false;
    int lostSessions = 0;
    int cutOffs = 0;
    int crashes = 0;
    int signIns = 0;
    bool hasMet401 = false;
};

Recovery recoveryFor(const Failure& failure, const History& history);

} // namespace bk
