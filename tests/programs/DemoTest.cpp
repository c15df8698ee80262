// `bridgekeeper demo`, through a bridge and over plain HTTP.
#include "tests/support/HttpPeer.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"
#include "tests/support/World.h"

#include <QTest>
#include <QUrl>

namespace bk::test {

class DemoTest : public QObject {
    Q_OBJECT
private slots:
    void itsToolsDoWhatTheySay();
    void aClientOutlivesItsRestart();
    void aPortInUseIsNamed();
    void refusesWhatTheProtocolSaysItMust_data();
    void refusesWhatTheProtocolSaysItMust();
};

namespace {

struct Demo {
    explicit Demo(World& world, int port = 0) : process(world.start({"demo", "--port", QString::number(port)}))
    {
        if (eventually([this] { return process.canReadLine(); }))
            url = QUrl::fromEncoded(process.readLine().trimmed());
    }

    QProcess& process;
    QUrl url;
};

} // namespace

void DemoTest::itsToolsDoWhatTheySay()
{
    World world;
    const Demo demo(world);
    McpClient& client = world.client({"bridge", demo.url.toString(), "--max-result-bytes", "0"});
    QVERIFY(client.handshake());

    QCOMPARE(client.replyTo(client.request(Method::ListTools)).result()["tools"].elements().size(), 3U);
    QCOMPARE(client.echo("grüß \"dich\"\n"), "grüß \"dich\"\n");
    const QString records = textOf(client.call("records", R"({"count":5000})"_json));
    QCOMPARE(Json::parse(records.toUtf8()).value_or(Json()).elements().size(), 5000U);
    QVERIFY(isToolError(client.call("records", R"({"count":1.5})"_json)));
    QCOMPARE(client.call("no_such_tool").error()["code"].bytes(), "-32602");

    const Json slow = client.request(
        Method::CallTool, R"({"name":"countdown","arguments":{"steps":2},"_meta":{"progressToken":7}})"_json);
    QCOMPARE(textOf(client.replyTo(slow)), "Counted down from 2.");
    QCOMPARE(std::ranges::count(client.received(), Method::Progress, &Message::method), 2);
}

void DemoTest::aClientOutlivesItsRestart()
{
    World world;
    const Demo demo(world);
    McpClient& client = world.client({"bridge", demo.url.toString(), "--initial-retry-interval", "20ms"});
    QVERIFY(client.handshake());
    QCOMPARE(client.echo("before"), "before");

    demo.process.terminate();
    QCOMPARE(outcomeOf(demo.process).code, 0);
    QCOMPARE(Demo(world, demo.url.port()).url, demo.url);
    QCOMPARE(client.echo("after"), "after");
}

void DemoTest::aPortInUseIsNamed()
{
    World world;
    const QString port = QString::number(Demo(world).url.port());

    const Outcome second = world.run({"demo", "--port", port});
    QCOMPARE(second.code, 1);
    VERIFY_CONTAINS(second.err, port);
}

void DemoTest::refusesWhatTheProtocolSaysItMust_data()
{
    QTest::addColumn<QString>("headers");
    QTest::addColumn<int>("status");
    QTest::newRow("a web page") << "Host: localhost\r\nOrigin: https://localhost.example" << 403;
    QTest::newRow("a sandboxed page") << "Host: localhost\r\nOrigin: null" << 403;
    QTest::newRow("a rebound name") << "Host: page.example" << 403;
    QTest::newRow("no session") << "Host: localhost\r\nOrigin: http://localhost:3000" << 400;
    QTest::newRow("an unknown session") << "Host: localhost\r\nMcp-Session-Id: old" << 404;
}

void DemoTest::refusesWhatTheProtocolSaysItMust()
{
    QFETCH(QString, headers);
    QFETCH(int, status);
    World world;

    const QByteArray request = "GET /mcp HTTP/1.1\r\nConnection: close\r\n" + headers.toUtf8() + "\r\n\r\n";
    QCOMPARE(statusOf(converse(Demo(world).url.port(), request)), status);
}

const Suite<DemoTest> demoSuite;

} // namespace bk::test

#include "DemoTest.moc"
