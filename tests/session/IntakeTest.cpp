// Bad lines and batches.
#include "relay/Intake.h"

#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class IntakeTest : public QObject {
    Q_OBJECT
private slots:
    void aBadLineGetsTheErrorOfItsKind();
    void anOversizeRequestGetsAnErrorWithItsId();
    void onlyARequestThatWasWrittenToItsEndGetsItsIdWithAParseError();
    void aBatchIsSplitAndAnsweredAsOneArray();
    void aBatchDoesNotWaitForACancelledRequest();
    void aBatchOfNotificationsGetsNoReply();
};

namespace {

struct IntakeFixture {
    void read(const QByteArray& text) { intake.read({.text = text}); }
    void answer(size_t index) { std::move(requests.at(index)).answer(Message::reply("99"_json, "{}"_json)); }

    int passed = 0;
    std::vector<Json> lines;
    Intake intake{systemClock(),
                  [this](Request request) {
                      ++passed;
                      requests.push_back(std::move(request));
                  },
                  [this](const Message&) { ++passed; },
                  [this](const Json& line, const Json& part, const Json& id) {
                      lines.push_back(part ? line.replaced(part, id) : line);
                  }};
    std::deque<Request> requests;
};

} // namespace

void IntakeTest::aBadLineGetsTheErrorOfItsKind()
{
    IntakeFixture f;
    for (const char* line : {"{oops", "[]", "42", R"({"id":3,"method":"x"})"})
        f.read(line);
    QCOMPARE(f.lines.size(), 4U);
    QCOMPARE(f.lines[0]["error"]["code"].bytes(), "-32700");
    for (size_t i = 1; i < f.lines.size(); ++i)
        QCOMPARE(f.lines[i]["error"]["code"].bytes(), "-32600");
    QCOMPARE(f.lines[3]["id"].bytes(), "3");
    QCOMPARE(f.passed, 0);
}

void IntakeTest::anOversizeRequestGetsAnErrorWithItsId()
{
    IntakeFixture f;
    f.intake.read({.text = R"({"jsonrpc":"2.0","id":5,"method":"x)", .oversize = true});
    QCOMPARE(f.lines.at(0)["id"].bytes(), "5");
}

void IntakeTest::onlyARequestThatWasWrittenToItsEndGetsItsIdWithAParseError()
{
    IntakeFixture f;
    f.read(R"({"jsonrpc":"2.0","id":5,"method":"x","params":{"a":NaN}})");
    f.read(R"({"jsonrpc":"2.0","id":6,"method":"x",)");
    f.read(R"({"jsonrpc":"2.0","id":7,"result":NaN})");
    QCOMPARE(f.lines.at(0)["id"].bytes(), "5");
    QCOMPARE(f.lines.at(1)["id"].bytes(), "null");
    QCOMPARE(f.lines.at(2)["id"].bytes(), "null");
}

void IntakeTest::aBatchIsSplitAndAnsweredAsOneArray()
{
    IntakeFixture f;
    f.read(R"([{"jsonrpc":"2.0","id":1,"method":"x"},7,{"jsonrpc":"2.0","id":2,"method":"x"}])");
    QCOMPARE(f.passed, 2);
    f.answer(1);
    QVERIFY(f.lines.empty());
    f.answer(0);
    QCOMPARE(f.lines.at(0).elements().size(), 3U);
}

void IntakeTest::aBatchDoesNotWaitForACancelledRequest()
{
    IntakeFixture f;
    f.read(R"([{"jsonrpc":"2.0","id":1,"method":"x"},{"jsonrpc":"2.0","id":2,"method":"x"}])");
    f.answer(0);
    f.read(Message::cancellation("2"_json, "enough").json().bytes());
    QCOMPARE(f.lines.at(0).elements().size(), 1U);
}

void IntakeTest::aBatchOfNotificationsGetsNoReply()
{
    IntakeFixture f;
    f.read(R"([{"jsonrpc":"2.0","method":"x"}])");
    QCOMPARE(f.passed, 1);
    QVERIFY(f.lines.empty());
}

const Suite<IntakeTest> intakeSuite;

} // namespace bk::test

#include "IntakeTest.moc"
