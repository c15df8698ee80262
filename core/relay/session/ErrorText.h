// The errors that a session gives its client. Each says which server, what happened, whether the call ran,
// and what to do, in words that a model can act on.
#pragma once

#include "relay/Failure.h"

namespace bk {

struct ErrorText {
    ErrorCode code;
    /// Continues "the MCP server X ...".
    QString event;
    QString advice;

    static ErrorText failed(const Failure& failure);
    static ErrorText waitedTooLong(Duration maxWait, const Error& reason);
    static ErrorText dropped(const Error& reason);
    static ErrorText tooManyCalls(size_t calls, qsizetype bytes);
    static ErrorText gaveUp(const Error& reason);
    /// `entry` is empty for a relay that has none.
    static ErrorText needsLogin(const Error& reason, const QString& entry);
    static ErrorText switchedOff();
    static ErrorText closing(const QString& reason);

    QString text(const QString& server, bool mayHaveRun, bool isSafe) const;
};

} // namespace bk
