// The soak itself: rounds of calls under faults, each followed by a calm in which everything must be answered and
// must recover. docs/soak.md says what it asserts.
#pragma once

#include "base/platform/Time.h"

namespace bk::soak {

struct Plan {
    /// The `bridgekeeper` to try.
    QString program;
    /// The calls are spread over the duration. A slow machine takes longer, and makes them all.
    Duration duration{};
    qint64 calls = 0;
    unsigned seed = 0;
};

/// Prints the figures, and returns whether every promise held.
bool run(const Plan& plan);

} // namespace bk::soak
