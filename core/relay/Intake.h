// The client's lines as messages. Answers lines that are none, splits batches and gathers their replies.
#pragma once

#include "base/protocol/LineReader.h"

#include <memory>
#include <unordered_map>

namespace bk {

class Intake {
public:
    Intake(MessageSink inward, std::function<void(const Json&)> toClient)
        : inward_(std::move(inward)), toClient_(std::move(toClient))
    {
    }

    void fromClient(const Line& line);
    void toClient(const Message& message);

private:
    struct Batch {
        std::vector<Json> replies;
        int awaited = 0;
    };

    void split(const std::vector<Json>& elements);
    void pass(const Message& message);
    /// Returns whether the id belonged to a batch. `reply` has no value for a cancelled request.
    bool settle(const Json& id, const Json& reply);
    void countDown(Batch& batch);

    MessageSink inward_;
    std::function<void(const Json&)> toClient_;
    std::unordered_multimap<std::string, std::shared_ptr<Batch>> batches_;
};

} // namespace bk
