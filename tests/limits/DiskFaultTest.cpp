// Each command that writes is killed, or meets a full disk, at every one of its changes to a file in turn.
#include "tests/support/Suite.h"
#include "tests/support/World.h"

#include <QTest>

namespace bk::test {

class DiskFaultTest : public QObject {
    Q_OBJECT
private slots:
    void nothingIsLostAndTheCommandCanBeRepeated_data();
    void nothingIsLostAndTheCommandCanBeRepeated();
};

namespace {

const QByteArray usersConfig = R"({
  "theme": "dark",
  "mcpServers": {
    "files": {"command": "/bin/cat", "env": {"TOKEN": "secret-1"}}
  }
})";

bool runs(World& world, const QString& line)
{
    return world.run(line.split(' ')).code == 0;
}

bool prepare(World& world, const QStringList& lines)
{
    world.write(desktopConfig, usersConfig);
    return runs(world, "add docs http://127.0.0.1:9/mcp")
           && std::ranges::all_of(lines, [&world](const QString& line) { return runs(world, line); });
}

/// Nothing when the command ended before its nth change.
std::optional<Outcome> runWithFault(World& world, const QString& line, const QString& fault, int n)
{
    const QProcessEnvironment clean = world.environment;
    world.environment.insert("LD_PRELOAD", FAULTY_DISK);
    world.environment.insert("FAULT", fault);
    world.environment.insert("FAULT_AT", QString::number(n));
    world.environment.insert("FAULT_MARK", world.pathOf("struck"));
    // The address sanitizer wants to be loaded first.
    world.environment.insert("ASAN_OPTIONS", clean.value("ASAN_OPTIONS") + ":verify_asan_link_order=0");
    const Outcome outcome = world.run(line.split(' '));
    world.environment = clean;
    return QFile::exists(world.pathOf("struck")) ? std::optional(outcome) : std::nullopt;
}

} // namespace

void DiskFaultTest::nothingIsLostAndTheCommandCanBeRepeated_data()
{
    QTest::addColumn<QString>("fault");
    QTest::addColumn<QStringList>("lines");
    const QString install = "install docs --client claude-desktop";
    const QString import = "import --client claude-desktop --yes";
    for (const QString fault : {"kill", "full"}) {
        // The last line meets the fault.
        for (const QStringList& lines : {QStringList{"add more http://127.0.0.1:9/more"},
                                         {"set docs --max-wait 9s"},
                                         {install},
                                         {install, "uninstall docs --client claude-desktop"},
                                         {install, "remove docs"},
                                         {import},
                                         {import, "import --client claude-desktop --undo"},
                                         {import, "remove files"},
                                         {import, "eject"}})
            QTest::newRow(qPrintable(fault + ": " + lines.last())) << fault << lines;
    }
}

void DiskFaultTest::nothingIsLostAndTheCommandCanBeRepeated()
{
    QFETCH(QString, fault);
    QFETCH(QStringList, lines);
    const QString line = lines.takeLast();
    World undisturbed;
    QVERIFY(prepare(undisturbed, lines));
    const QByteArray oldConfig = undisturbed.read(desktopConfig);
    const QByteArray oldSettings = undisturbed.read(settingsPath);
    QVERIFY(runs(undisturbed, line));
    const QByteArray newConfig = undisturbed.read(desktopConfig);
    const QByteArray newSettings = undisturbed.read(settingsPath);

    for (int n = 1;; ++n) {
        World world;
        QVERIFY(prepare(world, lines));
        const auto outcome = runWithFault(world, line, fault, n);
        if (!outcome) {
            QVERIFY2(n > 2, "the fault never struck");
            break;
        }
        const QByteArray where = QString("at change %1: %2").arg(n).arg(outcome->err).toUtf8();
        const QByteArray config = world.read(desktopConfig);
        const QByteArray settings = world.read(settingsPath);
        QVERIFY2(config == oldConfig || config == newConfig, where);
        QVERIFY2(settings == oldSettings || settings == newSettings, where);
        QVERIFY2(config.contains("secret-1") || settings.contains("secret-1"), where);
        if (fault == "full" && (config != newConfig || settings != newSettings))
            QVERIFY2(outcome->code == 1 && outcome->err.contains("No space left"), where);

        // Its exit code is of no interest: what has been done already may be refused.
        world.run(line.split(' '));
        QVERIFY2(world.read(desktopConfig) == newConfig, where);
        QVERIFY2(world.read(settingsPath) == newSettings, where);
        QVERIFY2(runs(world, "eject"), where);
        QVERIFY2(world.read(desktopConfig).contains(R"({"command": "/bin/cat", "env": {"TOKEN": "secret-1"}})"), where);
    }
}

const Suite<DiskFaultTest> diskFaultSuite;

} // namespace bk::test

#include "DiskFaultTest.moc"
