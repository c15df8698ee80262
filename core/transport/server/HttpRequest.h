// An HTTP/1.1 request that has arrived in full.
#pragma once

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
};

} // namespace bk::loopback
