// The errors that a session gives its client. Each says which server, what happened, whether the call ran,
// and what to do, in words that a model can act on.
#pragma once

#include "relay/Failure.h"

namespace bk {

struct Verdict {
    /// Continues "the MCP server X ...".
    QString event;
    QString advice;

    static Verdict failed(const Failure& failure);
    static Verdict waitedTooLong(Duration maxWait, const QString& reason);
    static Verdict dropped(const QString& reason);
    static Verdict tooMuchAtOnce(size_t calls, qsizetype bytes);
    static Verdict gaveUp(const QString& reason);
    /// `entry` is empty for a relay that has none.
    static Verdict needsLogin(const QString& reason, const QString& entry);
    static Verdict switchedOff();
    static Verdict closing(const QString& reason);

    QString text(const QString& server, bool mayHaveRun, bool isSafe) const;
};

} // namespace bk
