// An HTTP/1.1 request, and the parser of its head.
#pragma once

#include "base/platform/Result.h"

#include <QByteArrayList>
#include <QMap>

namespace bk::loopback {

using HeaderMap = QMap<QByteArray, QByteArray>;

struct HttpRequest {
    QByteArray method;
    /// The path and the query, as they were sent.
    QByteArray target;
    /// By lower-case name. The values of a repeated header are joined with commas.
    HeaderMap headers;
    QByteArray body;
    bool keepAlive = true;

    QByteArray path() const { return target.split('?').first(); }

    /// Reads the request line and the headers, without the blank line that ends them.
    static Result<HttpRequest> fromHead(const QByteArray& head);
};

} // namespace bk::loopback
