// A single-shot timer that never fires early, as a default QTimer may.
#pragma once

#include "base/platform/Time.h"

#include <QTimer>

#include <algorithm>
#include <limits>

namespace bk {

class Timer : public QTimer {
public:
    template <class Action>
    explicit Timer(Action action)
    {
        setSingleShot(true);
        setTimerType(Qt::PreciseTimer);
        callOnTimeout(std::move(action));
    }

    void startIn(Duration delay) { start(std::clamp(delay, 0ms, Duration(std::numeric_limits<int>::max()))); }

    /// Leaves a running timer alone, so that a burst of changes causes one action.
    void ensureStartedIn(Duration delay)
    {
        if (!isActive())
            startIn(delay);
    }
};

} // namespace bk
