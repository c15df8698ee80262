// For a layer that gives requests ids of its own. A request is abandoned before its cancellation comes, and that
// cancellation must still name the id that the server knows.
#pragma once

#include "base/protocol/Message.h"

namespace bk {

struct LastAbandoned {
    /// The cancellation as the server must see it; nothing for any other message. It answers once.
    std::optional<Message> translate(const Message& message)
    {
        if (message.method() != Method::Cancelled || !clientsId || !echoesId(message.param("requestId"), clientsId))
            return {};
        return message.withParam("requestId", std::exchange(*this, {}).serversId);
    }

    Json clientsId;
    Json serversId;
};

} // namespace bk
