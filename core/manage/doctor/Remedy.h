// What a user can do about an entry's last error.
#pragma once

#include "base/ipc/Status.h"

namespace bk {

struct Remedy {
    using Step = RemedyStep;

    /// Empty when nothing is wrong.
    QString advice;
    Step step = Step::None;
    /// The step as a line for a shell.
    QString command;

    /// The advice, then the command in backticks.
    QString text() const;
};

Remedy remedyFor(const EntryStatus& entry);

/// `bridgekeeper VERB NAME FLAGS` in backticks, with the name quoted for a shell.
QString commandFor(const char* verb, const QString& entry, const QString& flags = {});

} // namespace bk
