// Decides when a Supervisor that a client started should end. It does no I/O, and is given the time.
#pragma once

#include "base/platform/Time.h"

#include <optional>

namespace bk {

class IdleExit {
public:
    struct Use {
        bool hasClients = false;
        bool hasCallsInFlight = false;
        bool hasLaunchedProgram = false;
        /// No client's config starts Bridgekeeper any more, so no client is expected back.
        bool isEjected = false;
    };

    /// Give it every change in use. Returns whether the Supervisor should end now.
    bool update(const Use& use, Instant now)
    {
        hasHadClient_ = hasHadClient_ || use.hasClients;
        if (use.hasClients || use.hasCallsInFlight || use.hasLaunchedProgram) {
            unusedSince_.reset();
            return false;
        }
        const Instant since = unusedSince_.value_or(now);
        unusedSince_ = since;
        // The client that started the Supervisor needs time to attach, even after `eject`.
        return (use.isEjected && hasHadClient_) || now - since >= idleTime;
    }

private:
    /// Long enough for a client to restart and find its servers still running.
    static constexpr Duration idleTime = 60s;

    std::optional<Instant> unusedSince_;
    bool hasHadClient_ = false;
};

} // namespace bk
