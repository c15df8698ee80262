// What a failed HTTP exchange means for the call that it carried.
#pragma once

#include "relay/Failure.h"
#include "transport/http/HttpTransfer.h"

namespace bk {

/// What a finished transfer means when it brought an error or a status other than 2xx.
Failure failureOf(const HttpTransfer& transfer);

/// A whole body that came with a status of 2xx.
struct ReplyBody {
    /// Takes the body from the transfer.
    explicit ReplyBody(HttpTransfer& transfer);

    /// Why it is not the reply that was wanted, and how it begins.
    QString whyNoReply() const;

    QByteArray start;
    Result<std::vector<Message>> messages;
};

} // namespace bk
