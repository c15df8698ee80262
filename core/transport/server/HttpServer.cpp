// The only file that includes Boost.Beast, which is slow to compile.
#include "transport/server/HttpServer.h"

#include <QNetworkProxy>
#include <QTcpSocket>

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include <optional>

namespace bk::loopback {
namespace {

namespace http = boost::beast::http;

HttpRequest requestFrom(const http::request<http::string_body>& message)
{
    const auto bytes = [](const auto& text) { return QByteArray(text.data(), qsizetype(text.size())); };
    HttpRequest request{.method = bytes(message.method_string()),
                        .target = bytes(message.target()),
                        .body = bytes(message.body()),
                        .keepAlive = message.version() == 11 && message.keep_alive()};
    for (const auto& field : message) {
        QByteArray& value = request.headers[bytes(field.name_string()).toLower()];
        value += (value.isEmpty() ? "" : ", ") + bytes(field.value());
    }
    return request;
}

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
        if (answering_)
            return;
        if (!parser_) {
            parser_.emplace().header_limit(HttpServer::maxHeadBytes);
            parser_->body_limit(maxBodyBytes_);
            headBytes_ = 0;
        }
        while (!parser_->is_done()) {
            if (!parseMore(*parser_))
                return;
        }
        Exchange& exchange = startExchange(requestFrom(parser_->get()));
        parser_.reset();
        const auto readNext = [this] {
            answering_ = false;
            read();
        };
        connect(&exchange, &Exchange::finished, this, readNext, Qt::QueuedConnection);
        handler_(exchange);
    }

    /// Returns false when more bytes must arrive first, or when the request has been rejected.
    bool parseMore(http::request_parser<http::string_body>& parser)
    {
        if (!socket_.isOpen() || socket_.bytesAvailable() == 0)
            return false;
        const bool wasInHead = !parser.is_header_done();
        const QByteArray bytes = socket_.peek(HttpServer::maxHeadBytes);
        boost::beast::error_code error;
        const qint64 used = socket_.skip(qint64(parser.put(boost::asio::buffer(bytes.data(), bytes.size()), error)));
        // Beast applies its limit to each piece of a head, and not to their sum.
        headBytes_ += wasInHead ? used : 0;
        if (error == http::error::header_limit || headBytes_ > HttpServer::maxHeadBytes)
            return reject(431, QString("The headers may have %1 bytes at most.").arg(HttpServer::maxHeadBytes));
        if (error == http::error::need_more)
            return used > 0;
        if (error == http::error::body_limit)
            return reject(413, QString("The body may have %1 bytes at most.").arg(maxBodyBytes_));
        if (error)
            return reject(400, QString("This is not an HTTP/1.1 request: %1.").arg(error.message().c_str()));
        if (parser.get().count(http::field::transfer_encoding) > 0)
            return reject(411, "Send the body with a Content-Length.");
        if (wasInHead && boost::beast::iequals(parser.get()[http::field::expect], "100-continue"))
            socket_.write("HTTP/1.1 100 Continue\r\n\r\n");
        return true;
    }

    bool reject(int status, const QString& reason)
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
    std::optional<http::request_parser<http::string_body>> parser_;
    qint64 headBytes_ = 0;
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
