// A server that uses the client's roots has them before it gets a call.
#include "tests/session/SessionFixture.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class RootsTest : public QObject {
    Q_OBJECT
private slots:
    void afterARestartACallWaitsUntilTheRootsAreApplied();
    void aLazyStartWaitsTwoSecondsAtMost();
};

namespace {

void serverAsksAndClientAnswers(SessionFixture& f)
{
    f.upstream.says(Message::from(R"({"jsonrpc":"2.0","id":0,"method":"roots/list"})"_json).value());
    f.clientSends(Message::reply(f.messages.back().id(), R"({"roots":[]})"_json));
}

} // namespace

void RootsTest::afterARestartACallWaitsUntilTheRootsAreApplied()
{
    SessionFixture f;
    f.connect();
    serverAsksAndClientAnswers(f);
    f.upstream.lose(failures::crashed);
    f.upstream.heard();

    f.clientCalls(7);
    f.advance(1s);
    serverAsksAndClientAnswers(f);
    f.advance(99ms);
    QCOMPARE(f.upstream.heard(), "answer:0");
    f.advance(1ms);
    QCOMPARE(f.upstream.heard(), "call:7");
}

void RootsTest::aLazyStartWaitsTwoSecondsAtMost()
{
    MemoryCatalogue catalogue;
    SessionFixture earlier({.catalogue = borrowed(catalogue)});
    earlier.connect();
    serverAsksAndClientAnswers(earlier);

    SessionFixture f({.isLazy = true, .catalogue = borrowed(catalogue)});
    f.connect();
    f.clientCalls(7);
    f.advance(1999ms);
    QCOMPARE(f.upstream.heard(), "initialize initialized tools/list");
    f.advance(1ms);
    QCOMPARE(f.upstream.heard(), "call:7");
}

const Suite<RootsTest> rootsSuite;

} // namespace bk::test

#include "RootsTest.moc"
