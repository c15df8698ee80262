// A `connect` of release 0.2.0 outlives an upgrade, so what it sent is replayed to today's Supervisor and worker.
#include "base/platform/LocalSocket.h"
#include "base/protocol/LineStream.h"
#include "tests/support/MockServer.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"
#include "tests/support/World.h"

#include <QTest>

namespace bk::test {

class OldConnectTest : public QObject {
    Q_OBJECT
private slots:
    void worksWithTheSupervisorAndItsWorker();
};

namespace {

/// Plays the side of `connect` on one socket.
class Replay {
public:
    explicit Replay(const QString& socket) : lines_(connectLocal(socket).value())
    {
        QObject::connect(&lines_, &LineStream::lineReceived, [this](const Line& line) { received += line.text; });
    }

    /// Sends the recorded lines, and waits for a reply wherever the recording has one.
    [[nodiscard]] bool play(const QString& recording)
    {
        for (const QByteArray& line : bytesOf(RELEASE_FILES "/" + recording).split('\n')) {
            if (line.startsWith("> ")) {
                lines_.write(line.sliced(2));
            } else if (const Json id = Json::parse(line.mid(2)).value_or(Json())["id"]) {
                if (!eventually([&] { return bool(lineWith("id", id.bytes())); }))
                    return false;
            }
        }
        return true;
    }

    /// The first JSON line that has the member, with this value if one is given.
    Json lineWith(std::string_view key, const QByteArray& value = {}) const
    {
        for (const QByteArray& line : received) {
            Json json = Json::parse(line).value_or(Json());
            if (json[key] && (value.isEmpty() || json[key].bytes() == value))
                return json;
        }
        return {};
    }

    QByteArrayList received;

private:
    LineStream lines_;
};

const Suite<OldConnectTest> oldConnectSuite;

} // namespace

void OldConnectTest::worksWithTheSupervisorAndItsWorker()
{
    const ScratchHome home;
    MockServer server;
    World world;
    world.environment.insert("HOME", paths::userHome());
    QCOMPARE(world.run({"add", "wiki", server.url()}).code, 0);
    world.start({"supervise"});
    QVERIFY(world.reaches("wiki", State::Connected));

    Replay control(paths::controlSocket());
    QVERIFY(control.play("control-socket.txt"));
    QVERIFY(eventually([&] { return bool(control.lineWith("assignment")); }));
    QCOMPARE(control.lineWith("hello")["hello"].toText(), "supervisor");
    QCOMPARE(control.lineWith("assignment")["assignment"]["url"].toText(), server.url());
    QCOMPARE(world.entry("wiki").clients, 1);

    Replay worker(paths::workerSocket("wiki"));
    QVERIFY(worker.play("worker-socket.txt"));
    QVERIFY(worker.received.first().startsWith(R"(!{"hello":)"));
    QVERIFY(worker.lineWith("id", "1")["result"]["protocolVersion"].isString());
    VERIFY_CONTAINS(worker.lineWith("id", "2")["result"]["tools"].bytes(), R"("echo")");
    VERIFY_CONTAINS(worker.lineWith("id", R"("three")")["result"]["content"].bytes(), R"("hello")");
    QCOMPARE(server.echoed(), QStringList{"hello"});

    // These are the forms in which that release understands an order and the end of its worker.
    QCOMPARE(world.run({"quit"}).code, 0);
    QVERIFY(eventually([&] { return bool(control.lineWith("order", R"("quit")")); }));
    QVERIFY(eventually([&] { return worker.received.contains(R"(!{"goodbye":true})"); }));
}

} // namespace bk::test

#include "OldConnectTest.moc"
