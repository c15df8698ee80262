#include "transport/server/HttpServer.h"

#include <QNetworkProxy>
#include <QTcpSocket>

#include <optional>

namespace bk::loopback {
namespace {

/// Reads one connection's requests, each after the one before has been answered.
class RequestReader : public QObject {
public:
    RequestReader(QTcpSocket& socket, HttpServer::Handler handler, qsizetype maxBodyBytes)
        : QObject(&socket), socket_(socket), handler_(std::move(handler)), maxBodyBytes_(maxBodyBytes)
    {
        socket.setSocketOption(QAbstractSocket::LowDelayOption, 1);
        socket.setReadBufferSize(4 * HttpServer::maxHeadBytes);
        connect(&socket, &QTcpSocket::readyRead, this, &RequestReader::read);
        connect(&socket, &QTcpSocket::disconnected, &socket, &QObject::deleteLater);
    }

private:
    void read()
    {
        if (answering_ || !socket_.isOpen() || (!request_ && !readHead()))
            return;
        request_->body +=
            socket_.read(std::min(bodyBytes_ - request_->body.size(), qsizetype(socket_.bytesAvailable())));
        if (request_->body.size() < bodyBytes_)
            return;
        Exchange& exchange = startExchange(*std::exchange(request_, std::nullopt));
        connect(
            &exchange, &Exchange::finished, this,
            [this] {
                answering_ = false;
                read();
            },
            Qt::QueuedConnection);
        handler_(exchange);
    }

    /// Returns whether a head has arrived that is fit to serve.
    bool readHead()
    {
        while (!head_.endsWith("\r\n\r\n")) {
            if (socket_.bytesAvailable() == 0)
                return false;
            head_ += socket_.readLine(HttpServer::maxHeadBytes);
            if (head_.size() > HttpServer::maxHeadBytes)
                return refuse(431, QString("The headers may have %1 bytes at most.").arg(HttpServer::maxHeadBytes));
        }
        auto request = HttpRequest::fromHead(std::exchange(head_, {}).trimmed());
        if (!request)
            return refuse(400, request.error());
        if (request->headers.contains("transfer-encoding"))
            return refuse(411, "Send the body with a Content-Length.");
        bool isNumber = false;
        bodyBytes_ = request->headers.value("content-length", "0").toLongLong(&isNumber);
        if (!isNumber || bodyBytes_ < 0)
            return refuse(400, "The Content-Length must be a whole number.");
        if (bodyBytes_ > maxBodyBytes_)
            return refuse(413, QString("The body may have %1 bytes at most.").arg(maxBodyBytes_));
        if (request->headers.value("expect").toLower() == "100-continue")
            socket_.write("HTTP/1.1 100 Continue\r\n\r\n");
        request_ = std::move(*request);
        return true;
    }

    bool refuse(int status, const QString& reason)
    {
        startExchange({.keepAlive = false}).respondWithText(status, reason);
        return false;
    }

    Exchange& startExchange(HttpRequest request)
    {
        answering_ = true;
        return *new Exchange(socket_, std::move(request), std::exchange(used_, true));
    }

    QTcpSocket& socket_;
    HttpServer::Handler handler_;
    qsizetype maxBodyBytes_;
    QByteArray head_;
    std::optional<HttpRequest> request_;
    qsizetype bodyBytes_ = 0;
    bool answering_ = false;
    bool used_ = false;
};

} // namespace

HttpServer::HttpServer(Handler handler, qsizetype maxBodyBytes) : handler_(std::move(handler))
{
    listener_.setProxy(QNetworkProxy::NoProxy);
    listener_.setListenBacklogSize(1024);
    QObject::connect(&listener_, &QTcpServer::newConnection, &listener_, [this, maxBodyBytes] {
        while (QTcpSocket* socket = listener_.nextPendingConnection())
            new RequestReader(*socket, handler_, maxBodyBytes);
    });
}

Result<> HttpServer::listen(quint16 port)
{
    if (!listener_.listen(QHostAddress::LocalHost, port))
        return fail(
            QString("cannot listen on 127.0.0.1:%1: %2. Choose another port").arg(port).arg(listener_.errorString()));
    port_ = listener_.serverPort();
    return {};
}

void HttpServer::close()
{
    listener_.close();
    for (QTcpSocket* socket : listener_.findChildren<QTcpSocket*>())
        socket->abort();
}

QUrl HttpServer::url(const QString& path) const
{
    return {QString("http://127.0.0.1:%1").arg(port_) + path};
}

} // namespace bk::loopback
