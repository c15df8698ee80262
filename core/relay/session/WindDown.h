// What a session has been told to do once its calls are over, and how long it may wait for them.
#pragma once

#include "relay/Context.h"

namespace bk {

enum class Patience { WaitForCalls, Now };

class WindDown {
public:
    /// In rising precedence.
    enum class Goal {
        None,
        Restart,
        /// End, and leave the requests that have not run unanswered, for the client to send elsewhere.
        HandBack,
        /// Answer what has been received, then end.
        Drain,
        /// End without a word to the server about its calls.
        Abort,
    };

    explicit WindDown(Context& context) : context_(context) {}

    void begin(Goal goal, Patience patience)
    {
        if (goal_ == Goal::None)
            startedAt_ = context_.now();
        goal_ = std::max(goal_, goal);
        if (patience == Patience::Now || goal == Goal::Drain)
            deadline_ = std::min(deadline_, context_.now() + (patience == Patience::Now ? 0ms : shortCallTime));
    }
    /// Returns the goal that has been reached.
    Goal finish()
    {
        deadline_ = never;
        return std::exchange(goal_, Goal::None);
    }

    Goal goal() const { return goal_; }
    Instant deadline() const { return deadline_; }
    bool isMakingWay() const { return goal_ == Goal::Restart || goal_ == Goal::HandBack; }
    /// New calls wait, so that a busy client cannot put the end off for ever. Behind a long call they go on again.
    bool holdsNewCalls() const { return isMakingWay() && !context_.hasReached(startedAt_ + shortCallTime); }

private:
    static constexpr Duration shortCallTime = 5s;

    Context& context_;
    Goal goal_ = Goal::None;
    Instant startedAt_;
    Instant deadline_ = never;
};

} // namespace bk
