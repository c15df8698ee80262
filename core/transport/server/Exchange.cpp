#include "transport/server/Exchange.h"

#include <QTcpSocket>

namespace bk::loopback {

Exchange::Exchange(QTcpSocket& socket, HttpRequest request, bool reusesConnection)
    : QObject(&socket), socket_(socket), request_(std::move(request)), reusesConnection_(reusesConnection)
{
}

void Exchange::respond(int status, HeaderMap headers, const QByteArray& body)
{
    headers.insert("Content-Length", QByteArray::number(body.size()));
    sendHead(status, std::move(headers));
    if (request_.method != "HEAD")
        send(body);
    finish();
}

void Exchange::respondWithText(int status, const QString& text)
{
    respond(status, {{"Content-Type", "text/plain; charset=utf-8"}, {"X-Content-Type-Options", "nosniff"}},
            text.toUtf8() + '\n');
}

void Exchange::begin(int status, HeaderMap headers)
{
    headers.insert("Transfer-Encoding", "chunked");
    sendHead(status, std::move(headers));
}

void Exchange::write(const QByteArray& bytes)
{
    // An empty chunk would end the body.
    if (!bytes.isEmpty())
        send(QByteArray::number(bytes.size(), 16) + "\r\n" + bytes + "\r\n");
}

void Exchange::end()
{
    send("0\r\n\r\n");
    finish();
}

void Exchange::beginEvents(HeaderMap headers)
{
    headers.insert({{"Content-Type", "text/event-stream"}, {"Cache-Control", "no-cache"}});
    begin(200, std::move(headers));
}

void Exchange::writeEvent(const QByteArray& data)
{
    write("data: " + data + "\n\n");
}

void Exchange::cut()
{
    if (!std::exchange(over_, true))
        socket_.disconnectFromHost();
}

void Exchange::sendHead(int status, HeaderMap headers)
{
    if (!request_.keepAlive)
        headers.insert("Connection", "close");
    // The reason phrase is optional, but the space before it is not (RFC 9112, section 4).
    QByteArray head = "HTTP/1.1 " + QByteArray::number(status) + " \r\n";
    for (const auto& [name, value] : headers.asKeyValueRange())
        head += name + ": " + value + "\r\n";
    send(head + "\r\n");
}

void Exchange::send(const QByteArray& bytes)
{
    if (!over_ && socket_.state() == QAbstractSocket::ConnectedState)
        socket_.write(bytes);
}

void Exchange::finish()
{
    if (std::exchange(over_, true))
        return;
    deleteLater();
    if (request_.keepAlive)
        emit finished();
    else
        socket_.disconnectFromHost();
}

} // namespace bk::loopback
