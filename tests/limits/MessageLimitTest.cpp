// Messages past each limit, and the costliest ones within them, to a relay whose memory is capped.
#include "tests/support/MockServer.h"
#include "tests/support/Sanitized.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"
#include "tests/support/World.h"

#include <QTest>

namespace bk::test {

class MessageLimitTest : public QObject {
    Q_OBJECT
private slots:
    void aClientsLineIsRefusedWithItsCause_data();
    void aClientsLineIsRefusedWithItsCause();
    void aServersReplyIsRefusedOrPaged_data();
    void aServersReplyIsRefusedOrPaged();
    void aFileWithNoEndIsRefused();
};

namespace {

/// Rows name the middle of a message by a piece and a count, so that only one row's megabytes exist at a time.
void addColumns()
{
    QTest::addColumn<QByteArray>("frame");
    QTest::addColumn<QByteArray>("piece");
    QTest::addColumn<int>("count");
    QTest::addColumn<QString>("words");
}

void addRow(const char* name, const QByteArray& frame, const QByteArray& piece, int count, const QString& words)
{
    QTest::newRow(name) << frame << piece << count << words;
}

QByteArray textOfRow()
{
    QFETCH(QByteArray, frame);
    QFETCH(QByteArray, piece);
    QFETCH(int, count);
    return frame.replace('@', piece.repeated(count));
}

McpClient& cappedBridge(World& world, const MockServer& server)
{
    const QString cap = isAddressSanitized ? "unlimited" : "700000";
    return *new McpClient(
        world.startProgram("/bin/sh", {"-c", "ulimit -v " + cap + " && exec \"$@\"", "sh", builtProgram("bridgekeeper"),
                                       "bridge", server.url(), "--profile", "claude-desktop"}));
}

constexpr int manyValues = 10'000'000;

} // namespace

void MessageLimitTest::aClientsLineIsRefusedWithItsCause_data()
{
    addColumns();
    const QByteArray call = "{\"jsonrpc\":\"2.0\",\"id\":\"big\",\"method\":\"tools/call\",\"params\":";
    addRow("size", call + "{\"a\":\"@\"}}", "0123456789", 7'000'000, "larger than 64 MiB");
    addRow("nesting", call + '@' + QByteArray(600, ']') + '}', "[", 600, "deeper than 512 levels");
    addRow("members", call + "{@\"a\":1}}", "\"\":1,", manyValues / 2, "more than 1000000 members");
    addRow("batch", "[@1]", "1,", manyValues, "more than 100000 messages");
}

void MessageLimitTest::aClientsLineIsRefusedWithItsCause()
{
    QFETCH(QString, words);
    const MockServer server;
    World world;
    McpClient& client = cappedBridge(world, server);
    QVERIFY(client.handshake());
    const QByteArray line = textOfRow();
    client.sendLine(line);
    QCOMPARE(client.echo("after"), "after");
    const Message refusal = client.received().at(1);
    VERIFY_CONTAINS(textOf(refusal), words);
    QCOMPARE(refusal.id().toText(), line.startsWith('[') ? "" : "big");
}

void MessageLimitTest::aServersReplyIsRefusedOrPaged_data()
{
    addColumns();
    addRow("size", "{\"content\":\"@\"}", "0123456789", 7'000'000, "larger than the limit");
    addRow("nesting", '@' + QByteArray(600, ']'), "[", 600, "deeper than 512 levels");
    addRow("members", "{@\"content\":[]}", "\"\":1,", manyValues / 2, "more than 1000000 members");
    addRow("tools", "{\"tools\":[@1]}", "1,", manyValues, "more than 100000 tools");
    addRow("blocks", "{\"content\":[@1]}", "1,", manyValues, "10,000,001 records");
    addRow("values", "{\"structuredContent\":{\"a\":[@1]}}", "1,", manyValues, "10,000,001 records");
    addRow("brackets in text", "{\"content\":[{\"type\":\"text\",\"text\":\"@\"}]}", "[", manyValues, "PARTIAL RESULT");
}

void MessageLimitTest::aServersReplyIsRefusedOrPaged()
{
    QFETCH(QString, words);
    const QByteArray result = textOfRow();
    MockServer server;
    server.intercept = [&](const Message& message, loopback::Exchange& exchange) {
        if (!message.param("large"))
            return false;
        server.send(exchange, "{\"jsonrpc\":\"2.0\",\"id\":" + message.id().bytes() + ",\"result\":" + result + '}');
        return true;
    };
    World world;
    McpClient& client = cappedBridge(world, server);
    QVERIFY(client.handshake());
    const Method method = result.startsWith("{\"tools") ? Method::ListTools : Method::CallTool;
    const QString reply = textOf(client.replyTo(client.request(method, Json().with("large", "true"_json))));
    VERIFY_CONTAINS(reply, words);
    QCOMPARE(client.echo("after"), "after");
}

void MessageLimitTest::aFileWithNoEndIsRefused()
{
    World world;
    const Outcome outcome = world.run({"adapt", "/dev/zero"});
    QCOMPARE(outcome.code, 2);
    VERIFY_CONTAINS(outcome.err, "larger than the limit of 4194304 bytes");
}

const Suite<MessageLimitTest> messageLimitSuite;

} // namespace bk::test

#include "MessageLimitTest.moc"
