// What a failed HTTP exchange means for the call that it carried.
#pragma once

#include "net/HttpTransfer.h"
#include "session/Failure.h"

namespace bk {

/// What a finished transfer means when it brought an error or a status other than 2xx.
Failure failureOf(const HttpTransfer& transfer);

/// The words of a body that may be JSON-RPC, an HTML error page or plain text.
QString wordsIn(const QByteArray& body);

} // namespace bk
