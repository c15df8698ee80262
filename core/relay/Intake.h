// Turns a client's lines into requests whose replies go back under the client's ids. It answers pings and lines that
// are no messages, applies cancellations, and gathers the replies to a batch.
#pragma once

#include "base/protocol/LineReader.h"
#include "relay/Downstream.h"

#include <unordered_map>

namespace bk {

class Intake {
public:
    /// Writes a line in which `part`, a slice of it, is replaced. A large reply gets its id in this way without a copy.
    using Writer = std::function<void(const Json& line, const Json& part, const Json& replacement)>;

    Intake(const Clock& clock, std::function<void(Request)> onRequest, MessageSink onMessage, Writer write)
        : clock_(clock), onRequest_(std::move(onRequest)), onMessage_(std::move(onMessage)), write_(std::move(write))
    {
    }

    void read(const Line& line);

private:
    struct Batch {
        std::vector<Json> replies;
        /// The extra one keeps a prompt reply from ending the batch before all of it has been read.
        int awaited = 1;
    };
    using BatchPointer = std::shared_ptr<Batch>;

    void take(const Json& json, const BatchPointer& batch);
    void takeRequest(const Message& message, const BatchPointer& batch);
    void respond(const Message& reply, const Json& id, const BatchPointer& batch);
    void countDown(Batch& batch);

    const Clock& clock_;
    std::function<void(Request)> onRequest_;
    MessageSink onMessage_;
    Writer write_;
    /// By the client's id.
    std::unordered_map<std::string, Request::Handle> open_;
};

} // namespace bk
