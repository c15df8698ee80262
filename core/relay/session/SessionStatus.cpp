#include "relay/session/SessionStatus.h"

namespace bk {

ServerState::Status statusOf(const Connection& connection, const Breaker& breaker)
{
    using enum ServerState::Status;
    if (connection.isStopped())
        return Stopped;
    if (connection.is<Connection::Failed>())
        return Failed;
    if (connection.reconnection().isInOutage() || breaker.isOpen())
        return Down;
    return connection.is<Connection::Ready>() ? Up : Starting;
}

Health healthOf(const Connection& connection, const Breaker& breaker, const Error& reason, bool isStalled)
{
    Health health{.lastError = reason.message, .errorCode = reason.code};
    const Reconnection& reconnection = connection.reconnection();
    if (connection.is<Connection::Failed>()) {
        health.state = State::Failed;
    } else if (connection.needsSignIn()) {
        health.state = State::NeedsLogin;
    } else if (reconnection.isInOutage()) {
        health.state = State::Reconnecting;
        health.attempt = reconnection.attempt();
        health.retryAt = reconnection.retryAt();
    } else if (!connection.is<Connection::Ready>()) {
        health.state = connection.is<Connection::Idle>() ? State::Idle : State::Starting;
    } else if (breaker.isOpen()) {
        health.state = State::Overloaded;
        health.attempt = breaker.attempt();
        health.retryAt = breaker.probeAt();
    } else if (isStalled) {
        health = {.state = State::Stalled,
                  .lastError = "it answers neither a call nor a ping",
                  .errorCode = ErrorCode::Stalled};
    } else {
        health.state = State::Connected;
    }
    return health;
}

} // namespace bk
