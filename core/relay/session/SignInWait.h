// Calls that wait for the user to sign in. When the handshake is turned down, they wait in the buffer as in any
// outage. When only a call is, it waits by itself and the others go on.
#pragma once

#include "relay/session/Dispatcher.h"

namespace bk {

class SignInWait {
public:
    SignInWait(Context& context, RequestQueue& queue, Connection& connection, Dispatcher& dispatcher)
        : context_(context), queue_(queue), connection_(connection), dispatcher_(dispatcher)
    {
    }

    void askForBufferedCalls();
    /// Returns whether the upstream session goes on with new credentials, which may show other tools.
    bool end(const Result<>& outcome);
    /// A step-up that the user has let pass does not spoil a session in which other calls succeed.
    void noteSuccess();

private:
    Context& context_;
    RequestQueue& queue_;
    Connection& connection_;
    Dispatcher& dispatcher_;
};

} // namespace bk
