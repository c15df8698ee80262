// --lazy and --idle-stop.
#include "tests/session/SessionFixture.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class OnDemandTest : public QObject {
    Q_OBJECT
private slots:
    void aLazyServerStartsAtTheFirstRealCall();
    void aStaleCatalogueStartsTheServer();
    void anIdleServerStopsAndComesBackForACall();
    void aSubscriptionKeepsAServerRunning();
};

void OnDemandTest::aLazyServerStartsAtTheFirstRealCall()
{
    MemoryCatalogue catalogue;
    SessionFixture({.catalogue = borrowed(catalogue)}).connect();
    SessionFixture f({.isLazy = true, .catalogue = borrowed(catalogue)});
    f.clientInitializes();
    f.clientRequests(1, Method::ListTools);
    f.clientRequests(2, Method::SetLevel, "{}"_json);
    f.advance(1h);
    QCOMPARE(f.told(), "0:ok 1:ok 2:ok");
    QCOMPARE(f.upstream.opens, 0);
    QCOMPARE(f.state(), State::Idle);

    f.clientCalls(7);
    QCOMPARE(f.upstream.heard(), "initialize initialized logging/setLevel tools/list call:7");
}

void OnDemandTest::aStaleCatalogueStartsTheServer()
{
    MemoryCatalogue catalogue;
    SessionFixture({.catalogue = borrowed(catalogue)}).connect();
    catalogue.fresh = false;
    SessionFixture f({.isLazy = true, .catalogue = borrowed(catalogue)});
    f.clientInitializes();
    QCOMPARE(f.state(), State::Connected);
}

void OnDemandTest::anIdleServerStopsAndComesBackForACall()
{
    MemoryCatalogue catalogue;
    SessionFixture f({.idleStop = 1min, .catalogue = borrowed(catalogue)});
    f.connect();
    f.clientCalls(7);
    f.advance(5min);
    f.upstream.answer("call:7");
    f.advance(59s);
    QCOMPARE(f.state(), State::Connected);
    f.advance(2s);
    f.clientRequests(8, Method::ListTools);
    QCOMPARE(f.told(), "7:ok 8:ok");
    QCOMPARE(f.state(), State::Idle);

    f.clientCalls(9);
    f.upstream.answer("call:9");
    QCOMPARE(f.told(), "9:ok");
    QCOMPARE(f.upstream.opens, 2);
}

void OnDemandTest::aSubscriptionKeepsAServerRunning()
{
    SessionFixture f({.idleStop = 1min});
    f.connect();
    f.clientRequests(1, Method::Subscribe, "{}"_json);
    f.advance(1h);
    QCOMPARE(f.state(), State::Connected);
}

const Suite<OnDemandTest> onDemandSuite;

} // namespace bk::test

#include "OnDemandTest.moc"
