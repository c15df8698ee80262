#include "transport/server/HttpRequest.h"

namespace bk::loopback {

Result<HttpRequest> HttpRequest::fromHead(const QByteArray& head)
{
    QByteArrayList lines = head.split('\n');
    const QByteArrayList words = lines.takeFirst().trimmed().split(' ');
    if (words.size() != 3 || !words[2].startsWith("HTTP/1."))
        return fail("The first line must read METHOD TARGET HTTP/1.1.");

    HttpRequest request{.method = words[0], .target = words[1]};
    for (const QByteArray& line : lines) {
        const qsizetype colon = line.indexOf(':');
        if (colon < 1)
            return fail("A header must read NAME: VALUE.");
        QByteArray& value = request.headers[line.first(colon).toLower()];
        value += (value.isEmpty() ? "" : ", ") + line.sliced(colon + 1).trimmed();
    }
    request.keepAlive = words[2] == "HTTP/1.1" && !request.headers.value("connection").toLower().contains("close");
    return request;
}

} // namespace bk::loopback
