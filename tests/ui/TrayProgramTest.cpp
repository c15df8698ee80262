#include "base/platform/Files.h"
#include "base/platform/Paths.h"
#include "tests/support/Suite.h"
#include "tests/ui/UiFixture.h"
#include "ui/SingleInstance.h"
#include "ui/SupervisorHost.h"

#include <QFileInfo>
#include <QSignalSpy>
#include <QTest>

namespace bk::test {

class TrayProgramTest : public QObject {
    Q_OBJECT
private slots:
    void answersFlagsWithoutADisplay();
    void hostsTheSupervisorAndExitsWhenItIsQuit();
    void takesOverFromASupervisorThatDies();
    void restartsWhenAnotherProcessesSupervisorLeavesForAnUpgrade();
    void exitsWhenAnotherProcessesSupervisorIsQuit();
    void quitEndsAnotherProcessesSupervisor();
    void aSecondLaunchCallsUpTheFirst();
};

namespace {

QProcess& startTray(World& world)
{
    world.environment.insert("QT_QPA_PLATFORM", "offscreen");
    return world.startProgram(builtProgram("bridgekeeper-tray"), {});
}

bool becomesHost(const QProcess& process, Observer& observer)
{
    return eventually([&] { return observer.attach() && observer.status().supervisorPid == process.processId(); });
}

} // namespace

void TrayProgramTest::answersFlagsWithoutADisplay()
{
    World world;
    const auto answer = [&world](const QStringList& arguments) {
        const Outcome outcome = outcomeOf(world.startProgram(builtProgram("bridgekeeper-tray"), arguments));
        return QString::number(outcome.code) + ' ' + outcome.out + outcome.err;
    };
    QVERIFY(answer({"--version"}).startsWith("0 bridgekeeper-tray "));
    QVERIFY(answer({"--help"}).contains("--window"));
    QVERIFY(answer({"--windwo"}).contains(QRegularExpression("^2 .*windwo")));
    QVERIFY(answer({}).contains(QRegularExpression("^1 .*no display")));
}

void TrayProgramTest::hostsTheSupervisorAndExitsWhenItIsQuit()
{
    OwnWorld home;
    QProcess& tray = startTray(home);
    Observer observer;
    QVERIFY(becomesHost(tray, observer));
    observer.order({control::Verb::Quit});
    QCOMPARE(outcomeOf(tray).code, 0);
}

void TrayProgramTest::takesOverFromASupervisorThatDies()
{
    OwnWorld home;
    QProcess& other = home.start({"supervise"});
    Observer observer;
    QVERIFY(becomesHost(other, observer));
    const ui::SupervisorHost host(observer);
    const QSignalSpy finished(&host, &ui::SupervisorHost::finished);
    QCoreApplication::processEvents();
    QVERIFY(!host.isHosting());
    other.kill();
    QTRY_COMPARE(observer.status().supervisorPid, QCoreApplication::applicationPid());
    QVERIFY(finished.isEmpty());
}

void TrayProgramTest::restartsWhenAnotherProcessesSupervisorLeavesForAnUpgrade()
{
    OwnWorld home;
    const auto install = [&home](const char* name) {
        QFile::remove(home.pathOf(name));
        return QFile::copy(builtProgram(name), home.pathOf(name));
    };
    QVERIFY(install("bridgekeeper-tray") && install("bridgekeeper"));
    const QString program = QFileInfo(home.pathOf("bridgekeeper-tray")).canonicalFilePath();
    QVERIFY(makePrivateFolder(paths::runFolder()));
    std::unique_ptr<Stream> link;
    auto supervisor = LocalListener::listen(paths::controlSocket(), [&link](auto stream) { link = std::move(stream); });
    home.environment.insert("QT_QPA_PLATFORM", "offscreen");
    const QProcess& tray = home.startProgram(program, {});
    QVERIFY(eventually([&link] { return link != nullptr; }));

    QVERIFY(install("bridgekeeper-tray") && install("bridgekeeper"));
    supervisor.value().reset();
    link.reset();
    Observer observer;
    QVERIFY(becomesHost(tray, observer));
    QCOMPARE(QFile::symLinkTarget(QString("/proc/%1/exe").arg(tray.processId())), program);
}

void TrayProgramTest::exitsWhenAnotherProcessesSupervisorIsQuit()
{
    OwnWorld home;
    QProcess& other = home.start({"supervise"});
    Observer observer;
    QVERIFY(becomesHost(other, observer));
    const ui::SupervisorHost host(observer);
    QSignalSpy finished(&host, &ui::SupervisorHost::finished);
    observer.order({control::Verb::Quit});
    QVERIFY(finished.wait());
    QVERIFY(!host.isHosting());
}

void TrayProgramTest::quitEndsAnotherProcessesSupervisor()
{
    OwnWorld home;
    QProcess& other = home.start({"supervise"});
    Observer observer;
    QVERIFY(becomesHost(other, observer));
    ui::SupervisorHost host(observer);
    const QSignalSpy finished(&host, &ui::SupervisorHost::finished);
    host.quit();
    QCOMPARE(outcomeOf(other).code, 0);
    QTRY_COMPARE(finished.size(), 1);
}

void TrayProgramTest::aSecondLaunchCallsUpTheFirst()
{
    OwnWorld home;
    const auto first = ui::SingleInstance::claim().value();
    const QSignalSpy called(first.get(), &ui::SingleInstance::launchedAgain);
    QProcess& second = startTray(home);
    QCOMPARE(outcomeOf(second).code, 0);
    QTRY_COMPARE(called.size(), 1);
}

const Suite<TrayProgramTest> trayProgramSuite;

} // namespace bk::test

#include "TrayProgramTest.moc"
