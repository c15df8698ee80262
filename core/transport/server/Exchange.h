// One HTTP request and the means to answer it: whole, as a stream, or not at all.
#pragma once

#include "transport/server/HttpRequest.h"

#include <QObject>

class QTcpSocket;

namespace bk::loopback {

/// Deletes itself from the event loop once it is over or the client has gone. Keep it in a QPointer, or make it the
/// parent of whatever answers later. Writing to one that is over does nothing.
class Exchange : public QObject {
    Q_OBJECT
public:
    Exchange(QTcpSocket& socket, HttpRequest request, bool reusesConnection);

    const HttpRequest& request() const { return request_; }
    /// Whether the connection has carried an earlier request.
    bool reusesConnection() const { return reusesConnection_; }

    void respond(int status, HeaderMap headers = {}, const QByteArray& body = {});
    void respondWithText(int status, const QString& text);

    /// Starts a response whose body follows in write() calls, up to end().
    void begin(int status, HeaderMap headers);
    void write(const QByteArray& bytes);
    void end();

    /// begin() and write() for a text/event-stream. `data` must be one line.
    void beginEvents(HeaderMap headers = {});
    void writeEvent(const QByteArray& data);

    /// Closes the connection, wherever the response has got to.
    void cut();

signals:
    /// The response is complete, and the connection can carry another request.
    void finished();

private:
    void sendHead(int status, HeaderMap headers);
    void send(const QByteArray& bytes);
    void finish();

    QTcpSocket& socket_;
    HttpRequest request_;
    bool reusesConnection_;
    bool over_ = false;
};

} // namespace bk::loopback
