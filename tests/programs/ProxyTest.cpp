// Error responses of proxies: a write is sent again only after one that proves that it has not run.
#include "tests/support/MockServer.h"
#include "tests/support/Suite.h"
#include "tests/support/World.h"

#include <QTest>

namespace bk::test {

class ProxyTest : public QObject {
    Q_OBJECT
private slots:
    void aWriteIsRepeatedOnlyAfterProofOfARefusal_data();
    void aWriteIsRepeatedOnlyAfterProofOfARefusal();
    void aRefusalThatIsCutShortProvesNothing();
};

void ProxyTest::aWriteIsRepeatedOnlyAfterProofOfARefusal_data()
{
    QTest::addColumn<bool>("isProof");
    QTest::addColumn<int>("status");
    QTest::addColumn<QByteArray>("proxy");
    QTest::addColumn<QByteArray>("body");
    const auto row = [](bool isProof, int status, const QByteArray& proxy, const QByteArray& body = {}) {
        QTest::addRow("%d %s %s", status, proxy.constData(), body.trimmed().constData())
            << isProof << status << proxy << body;
    };
    const QByteArray envoy = "upstream connect error or disconnect/reset before headers. ";
    row(true, 429, "any");
    row(true, 503, "any", "<h1>503</h1>\nNo server is available to handle this request.\n");
    row(true, 503, "any", "no available server\n");
    row(true, 404, "any", "404 page not found\n");
    row(true, 503, "Apache/2.4.62", "<p>due to maintenance downtime or capacity problems.</p>");
    row(true, 503, "envoy", "no healthy upstream");
    row(true, 503, "envoy", envoy + "reset reason: remote connection failure, transport failure reason: refused");
    row(true, 503, "awselb/2.0");
    row(true, 521, "cloudflare");

    row(false, 503, "any");
    row(false, 503, "Varnish", "<h1>Error 503 Backend fetch failed</h1>");
    row(false, 503, "nginx", "<title>503 Service Temporarily Unavailable</title>");
    row(false, 503, "Caddy");
    row(false, 503, "any", "the payment API said: no healthy upstream");
    row(false, 503, "envoy", envoy + "reset reason: connection termination");
    row(false, 503, "envoy", envoy + "retried and the latest reset reason: remote connection failure");
    for (const int status : {301, 302, 303, 400, 403, 404, 408, 409, 422, 500, 502, 504, 520, 521, 524, 530})
        row(false, status, "any");
}

void ProxyTest::aWriteIsRepeatedOnlyAfterProofOfARefusal()
{
    QFETCH(bool, isProof);
    QFETCH(int, status);
    QFETCH(QByteArray, proxy);
    QFETCH(QByteArray, body);
    MockServer server;
    server.tools["charge"] = [&](const Message& call, loopback::Exchange& exchange) {
        if (server.callsOf("charge").size() > 1)
            return server.tools["echo"](call, exchange);
        exchange.respond(status, {{"Server", proxy}, {"Location", "/done"}, {"Retry-After", "0"}}, body);
    };
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());

    VERIFY_CONTAINS(textOf(client.call("charge", R"({"text":"charged"})"_json)), isProof ? "charged" : "may have run");
    QCOMPARE(client.echo("next"), "next");
    QCOMPARE(server.callsOf("charge").size(), isProof ? 2U : 1U);
}

void ProxyTest::aRefusalThatIsCutShortProvesNothing()
{
    MockServer server;
    server.tools["charge"] = [](const Message&, loopback::Exchange& exchange) {
        exchange.begin(503, {});
        exchange.write("no healthy upstream");
        exchange.cut();
    };
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());

    VERIFY_CONTAINS(textOf(client.call("charge")), "may have run");
    QCOMPARE(server.callsOf("charge").size(), 1U);
}

const Suite<ProxyTest> proxySuite;

} // namespace bk::test

#include "ProxyTest.moc"
