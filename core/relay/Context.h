// What all parts of one relay share: the policy, the client's handshake, the clock and one alarm.
#pragma once

#include "base/protocol/Revision.h"
#include "relay/Policy.h"

namespace bk {

class Context {
public:
    /// `setAlarm` asks for a tick at a time, in place of any time asked for before.
    Context(const Clock& clock, Policy policy, std::function<void(Instant)> setAlarm)
        : policy(std::move(policy)), clock_(clock), setAlarm_(std::move(setAlarm))
    {
    }

    Instant now() const { return clock_.now(); }
    /// Asks for a tick at this time or before. Each tick forgets what was asked for, so every part asks again.
    void wakeBy(Instant time)
    {
        if (time < alarm_)
            setAlarm_(alarm_ = time);
    }
    /// Whether the time has come. If it has not, there will be a tick by then.
    bool hasReached(Instant time)
    {
        const bool isReached = time != never && now() >= time;
        if (!isReached)
            wakeBy(time);
        return isReached;
    }
    void clearAlarm() { alarm_ = never; }

    /// A client without a handshake names itself in each request.
    QString clientName(const Message& request) const
    {
        const Json info = request.param("_meta")[revision::clientInfoKey];
        return (info ? info : handshake["clientInfo"])["name"].toText();
    }

    Policy policy;
    /// The params of the client's `initialize`. There are none in revision 2026-07-28.
    Json handshake;

private:
    const Clock& clock_;
    std::function<void(Instant)> setAlarm_;
    Instant alarm_ = never;
};

} // namespace bk
