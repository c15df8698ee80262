#include "tests/support/HttpPeer.h"

#include "tests/support/Waiting.h"

#include <QNetworkProxy>
#include <QTcpSocket>
#include <QTest>

namespace bk::test {

QByteArray converse(int port, const QByteArray& bytes)
{
    QTcpSocket socket;
    socket.setProxy(QNetworkProxy::NoProxy);
    socket.connectToHost(QHostAddress::LocalHost, static_cast<quint16>(port));
    socket.write(bytes);
    if (!eventually([&socket] { return socket.state() == QAbstractSocket::UnconnectedState; }))
        QTest::qFail("the server kept the connection open", __FILE__, __LINE__);
    return socket.readAll();
}

int statusOf(const QByteArray& responses)
{
    return responses.split(' ').value(1).toInt();
}

} // namespace bk::test
