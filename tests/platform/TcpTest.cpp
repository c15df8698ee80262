#include "base/platform/Stream.h"
#include "tests/support/Suite.h"
#include "transport/http/HttpClient.h"
#include "transport/http/HttpTransfer.h"

#include <QTcpServer>
#include <QTcpSocket>
#include <QTest>

namespace bk::test {

class TcpTest : public QObject {
    Q_OBJECT
private slots:
    void aConnectionCarriesLinesAndAClosedPortRefuses();
};

void TcpTest::aConnectionCarriesLinesAndAClosedPortRefuses()
{
    QTcpServer server;
    QVERIFY(server.listen(QHostAddress::LocalHost));
    HttpClient client;
    // Only one of this name's two addresses listens.
    const HttpRequest request{.verb = HttpRequest::Verb::Connect,
                              .endpoint = Endpoint(QString("http://localhost:%1").arg(server.serverPort()))};
    auto made = std::make_unique<HttpTransfer>(client, request, [](HttpTransfer&) {});
    QVERIFY(QTest::qWaitFor([&made] { return made->isFinished(); }));
    QCOMPARE(made->errorText(), "");
    Stream stream(made->takeSocket());
    made.reset();

    QByteArray arrived;
    connect(&stream, &Stream::received, [&arrived](std::string_view bytes) { arrived.append(bytes); });
    connect(&stream, &Stream::inputEnded, [&arrived] { arrived += "(end)"; });
    stream.writeLine({}, "hello");
    QVERIFY(QTest::qWaitFor([&server] { return server.hasPendingConnections(); }));
    QTcpSocket* peer = server.nextPendingConnection();
    QVERIFY(QTest::qWaitFor([peer] { return peer->canReadLine(); }));
    peer->write(peer->readLine().toUpper());
    peer->disconnectFromHost();
    QVERIFY(QTest::qWaitFor([&arrived] { return arrived == "HELLO\n(end)"; }));

    server.close();
    HttpTransfer refused(client, request, [](HttpTransfer&) {});
    QVERIFY(QTest::qWaitFor([&refused] { return refused.isFinished(); }));
    QVERIFY(refused.error() == HttpTransfer::Error::Refused);
}

const Suite<TcpTest> tcpSuite;

} // namespace bk::test

#include "TcpTest.moc"
