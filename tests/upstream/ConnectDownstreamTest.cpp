// The worker's end of its socket to `connect`.
#include "transport/downstream/ConnectDownstream.h"

#include "base/platform/LocalSocket.h"
#include "tests/support/Suite.h"
#include "tests/support/Waiting.h"

#include <QTemporaryDir>
#include <QTest>

namespace bk::test {

class ConnectDownstreamTest : public QObject, private Downstream::Listener {
    Q_OBJECT
private slots:
    void whatConnectSaysAboutALineAppliesToThatLineAlone();

private:
    void requested(Request request) override
    {
        seen_.emplace_back(systemClock().now() - request.receivedAt >= 1h, request.isBackground);
    }
    void notified(const Message& /*message*/) override {}
    void leaving() override {}
    void inputEnded() override {}
    void disconnected() override {}
    void congestionChanged(bool /*isCongested*/) override {}

    /// For each request: whether it has waited, and whether it is in the background.
    std::vector<std::pair<bool, bool>> seen_;
};

void ConnectDownstreamTest::whatConnectSaysAboutALineAppliesToThatLineAlone()
{
    const QTemporaryDir folder;
    std::optional<ConnectDownstream> worker;
    const auto listener = LocalListener::listen(folder.filePath("socket"), [&](std::unique_ptr<Stream> stream) {
        worker.emplace(std::move(stream)).open(*this);
    });
    LineStream connect(connectLocal(folder.filePath("socket")).value());

    const QByteArray prefix = "!{\"waited\":3600000}\n!{\"background\":true}\n";
    const QByteArray call = R"({"jsonrpc":"2.0","id":1,"method":"tools/call"})";
    workerLink::greet(connect);
    connect.write(prefix + R"({"jsonrpc":"2.0","id":2,"method":"ping"})");
    connect.write(call);
    connect.write(prefix + call);

    QVERIFY(eventually([this] { return seen_.size() == 2; }));
    QCOMPARE(seen_, (std::vector<std::pair<bool, bool>>{{false, false}, {true, true}}));
}

const Suite<ConnectDownstreamTest> connectDownstreamSuite;

} // namespace bk::test

#include "ConnectDownstreamTest.moc"
