// What stands behind an entry, and what all of its relays share.
#pragma once

#include "relay/Relay.h"

namespace bk {

class Backend {
public:
    virtual ~Backend() = default;

    /// The backend must outlive the upstream.
    virtual std::unique_ptr<Upstream> makeUpstream() = 0;
    /// Whether watching it costs nobody anything.
    virtual bool isOnThisMachine() const = 0;

    Breaker& breaker() { return breaker_; }
    const SessionConfig& config() const { return config_; }

protected:
    explicit Backend(const Entry& entry) : config_(sessionConfigFor(entry)), breaker_(Backoff(config_.retryInterval)) {}

    SessionConfig config_;

private:
    Breaker breaker_;
};

/// Fails when something that the entry refers to is missing, such as a variable or a header file.
Result<std::unique_ptr<Backend>> makeBackend(const Entry& entry);

/// A backend whose every session fails at once, with this error.
std::unique_ptr<Backend> makeBrokenBackend(const Entry& entry, const QString& error);

} // namespace bk
