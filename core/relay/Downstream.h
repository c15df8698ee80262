// What a relay needs of the connection to its client.
#pragma once

#include "relay/Request.h"

namespace bk {

class Downstream {
public:
    class Listener {
    public:
        virtual ~Listener() = default;
        /// Its reply goes to the client without further help.
        virtual void requested(Request request) = 0;
        /// A notification, or an answer to the server.
        virtual void notified(const Message& message) = 0;
        /// The client is about to leave, so nothing should wait out a backoff.
        virtual void leaving() = 0;
        /// The client will send nothing more, and may still be reading.
        virtual void inputEnded() = 0;
        virtual void disconnected() = 0;
        /// The client has stopped reading, or reads again.
        virtual void congestionChanged(bool isCongested) = 0;
    };

    virtual ~Downstream() = default;

    virtual void open(Listener& listener) = 0;
    /// A notification or a request of the server.
    virtual void send(const Message& message) = 0;
    /// Sends nothing more, not even replies. `done` runs once the client has all that was sent, or has stopped reading.
    virtual void close(std::function<void()> done) = 0;
};

} // namespace bk
