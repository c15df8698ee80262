#include "transport/server/HttpServer.h"

#include "tests/support/HttpPeer.h"
#include "tests/support/Suite.h"

#include <QTest>
#include <QTimer>

namespace bk::test {

using loopback::Exchange;
using loopback::HttpServer;

class HttpServerTest : public QObject {
    Q_OBJECT
private slots:
    void answersTheRequestsOfOneConnectionInTurn();
    void aCutStreamLacksItsLastChunk();
    void refusesWhatItCannotRead_data();
    void refusesWhatItCannotRead();
};

void HttpServerTest::answersTheRequestsOfOneConnectionInTurn()
{
    HttpServer server([](Exchange& exchange) {
        if (exchange.reusesConnection())
            return exchange.respond(200, {}, exchange.request().path() + exchange.request().headers.value("x-a"));
        QTimer::singleShot(0, &exchange, [&exchange] {
            exchange.begin(201, {});
            exchange.write({});
            exchange.write(exchange.request().body);
            exchange.end();
        });
    });
    QVERIFY(server.listen());

    QCOMPARE(converse(server.port(), "POST /one HTTP/1.1\r\nContent-Length: 10\r\n\r\n0123456789"
                                     "GET /two?x HTTP/1.1\r\nX-A: 1\r\nx-a:2\r\nConnection: close\r\n\r\n"),
             "HTTP/1.1 201 \r\nTransfer-Encoding: chunked\r\n\r\na\r\n0123456789\r\n0\r\n\r\n"
             "HTTP/1.1 200 \r\nConnection: close\r\nContent-Length: 8\r\n\r\n/two1, 2");
}

void HttpServerTest::aCutStreamLacksItsLastChunk()
{
    HttpServer server([](Exchange& exchange) {
        exchange.beginEvents();
        exchange.writeEvent("1");
        exchange.cut();
        exchange.end();
    });
    QVERIFY(server.listen());

    QVERIFY(converse(server.port(), "GET / HTTP/1.1\r\n\r\n").endsWith("\r\n\r\n9\r\ndata: 1\n\n\r\n"));
}

void HttpServerTest::refusesWhatItCannotRead_data()
{
    QTest::addColumn<QString>("head");
    QTest::addColumn<int>("status");
    QTest::newRow("no HTTP") << "hello" << 400;
    QTest::newRow("no colon") << "GET / HTTP/1.1\r\nHost" << 400;
    QTest::newRow("negative length") << "POST / HTTP/1.1\r\nContent-Length: -1" << 400;
    QTest::newRow("two lengths") << "POST / HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2" << 400;
    QTest::newRow("no length") << "POST / HTTP/1.1\r\nTransfer-Encoding: chunked" << 411;
    QTest::newRow("large body") << "POST / HTTP/1.1\r\nContent-Length: 101" << 413;
    QTest::newRow("large head") << "GET /" + QString(HttpServer::maxHeadBytes, 'a') + " HTTP/1.1" << 431;
    QTest::newRow("many headers") << "GET / HTTP/1.1" + QString("\r\nA: 1").repeated(12'000) << 431;
}

void HttpServerTest::refusesWhatItCannotRead()
{
    QFETCH(QString, head);
    QFETCH(int, status);
    HttpServer server([](Exchange& exchange) { exchange.cut(); }, 100);
    QVERIFY(server.listen());

    QCOMPARE(statusOf(converse(server.port(), head.toUtf8() + "\r\n\r\n")), status);
}

const Suite<HttpServerTest> httpServerSuite;

} // namespace bk::test

#include "HttpServerTest.moc"
