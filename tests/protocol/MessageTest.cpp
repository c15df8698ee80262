#include "base/protocol/Message.h"

#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class MessageTest : public QObject {
    Q_OBJECT
private slots:
    void tellsTheKindsApart();
    void prettyPrintedJsonBecomesOneLine();
    void idsCompareByValueAndType();
    void salvagesAnIdFromEitherEndButNotFromWithin();
    void aCallThatExpectsATaskGetsAProtocolError();
};

void MessageTest::tellsTheKindsApart()
{
    QVERIFY(Message::from(R"({"jsonrpc":"2.0","id":0,"method":"x"})"_json)->isRequest());
    QVERIFY(Message::from(R"({"jsonrpc":"2.0","method":"x"})"_json)->isNotification());
    QVERIFY(Message::from(R"({"jsonrpc":"2.0","id":null,"error":{}})"_json)->isResponse());
    QVERIFY(Message::from(R"({"jsonrpc":"2.0","id":1,"result":{},"error":null})"_json)->result());
    QCOMPARE(Message::from(R"({"jsonrpc":"2.0","id":1,"method":"tools\/call"})"_json)->method(), Method::CallTool);
    QVERIFY(!Message::from(R"({"jsonrpc":"2.0","id":1})"_json));
    QVERIFY(!Message::from(R"({"jsonrpc":"2.0","id":{},"method":"x"})"_json));
    QVERIFY(!Message::from(R"({"level":"info","method":"GET"})"_json));
}

void MessageTest::prettyPrintedJsonBecomesOneLine()
{
    QCOMPARE(parseWireJson("\xEF\xBB\xBF{\r\n \"a\": \"x\\ny\"\n}\n")->bytes(), R"({ "a": "x\ny"})");
}

void MessageTest::idsCompareByValueAndType()
{
    QCOMPARE(idKey(R"("\u00e9")"_json), idKey(R"("é")"_json));
    QVERIFY(idKey("1"_json) != idKey(R"("1")"_json));
    QVERIFY(echoesId("12345678901234567000"_json, "12345678901234567891"_json));
    QVERIFY(!echoesId("2"_json, "1"_json));
}

void MessageTest::salvagesAnIdFromEitherEndButNotFromWithin()
{
    QCOMPARE(salvageId(R"({"jsonrpc":"2.0","id":7,"result":{"x":NaN)").bytes(), "7");
    QCOMPARE(salvageId(R"({"result":{"id":1,"x":NaN},"jsonrpc":"2.0","id":"a"})").bytes(), R"("a")");
    QVERIFY(!salvageId(R"({"result":{"x":NaN,"id":1}})"));
}

void MessageTest::aCallThatExpectsATaskGetsAProtocolError()
{
    QVERIFY(failureReply(Message::request("1"_json, Method::CallTool, "{}"_json), "x").result()["isError"].isTrue());
    QVERIFY(failureReply(Message::request("1"_json, Method::CallTool, R"({"task":{}})"_json), "x").error());
}

const Suite<MessageTest> messageSuite;

} // namespace bk::test

#include "MessageTest.moc"
