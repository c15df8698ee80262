// Runs each event to its end before the next one starts, so that no part of a session is entered twice.
#pragma once

#include <deque>
#include <functional>

namespace bk {

class EventQueue {
public:
    /// `afterEvents` runs whenever the queue has become empty, and may add to it.
    explicit EventQueue(std::function<void()> afterEvents) : afterEvents_(std::move(afterEvents)) {}

    template <class Event>
    void run(Event event)
    {
        if (phase_ == Phase::Running) {
            events_.emplace_back(std::move(event));
        } else if (phase_ == Phase::Waiting) {
            phase_ = Phase::Running;
            event();
            runRest();
        }
    }

    bool isEmpty() const { return events_.empty(); }
    /// No event runs after this.
    void stop() { phase_ = Phase::Stopped; }

private:
    enum class Phase { Waiting, Running, Stopped };

    void runRest()
    {
        while (phase_ == Phase::Running) {
            if (events_.empty()) {
                afterEvents_();
                if (events_.empty() && phase_ == Phase::Running)
                    phase_ = Phase::Waiting;
            } else {
                const auto event = std::move(events_.front());
                events_.pop_front();
                event();
            }
        }
    }

    std::function<void()> afterEvents_;
    std::deque<std::function<void()>> events_;
    Phase phase_ = Phase::Waiting;
};

} // namespace bk
