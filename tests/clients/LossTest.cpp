#include "manage/clients/Install.h"
#include "manage/clients/Installations.h"
#include "manage/clients/Launch.h"
#include "manage/supervisor/LossWatcher.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <QDir>
#include <QTest>

namespace bk::test {

class LossTest : public QObject {
    Q_OBJECT
private slots:
    void init();
    void cleanup();

    void anEntryThatWasUninstalledOrRenamedIsNotLost();
    void uninstallAcceptsALoss();
    void repairReplacesTheServerThatAnImportDisplacedAndNoOther();
    void removalReachesAConfigThatAVariableHadMoved();
    void theWatcherSeesALossAndItsRepair();

private:
    std::optional<ScratchHome> home_;
    const clients::Client& claude_ = clients::clientTable().front();
    QString file_;
};

using namespace clients;

void LossTest::init()
{
    home_.emplace();
    file_ = claude_.configFile();
}

void LossTest::cleanup()
{
    home_.reset();
}

void LossTest::anEntryThatWasUninstalledOrRenamedIsNotLost()
{
    QVERIFY(install(claude_, "docs") && install(claude_, "wiki"));
    putFile(file_, bytesOf(file_).replace("\"docs\":", "\"Manuals\":"));
    QVERIFY(lostInstallations().empty());
    QVERIFY(uninstall(claude_, "wiki").value());
    QCOMPARE(installations().size(), 1U);
    QCOMPARE(installations()[0].name, "Manuals");
    putFile(file_, "{ half saved");
    QVERIFY(lostInstallations().empty());
}

void LossTest::uninstallAcceptsALoss()
{
    QVERIFY(install(claude_, "docs"));
    putFile(file_, "{}");
    QCOMPARE(lostInstallations().size(), 1U);
    QVERIFY(!uninstall(claude_, "docs").value());
    QVERIFY(lostInstallations().empty());
}

void LossTest::repairReplacesTheServerThatAnImportDisplacedAndNoOther()
{
    putFile(file_, R"({"mcpServers": {"Manuals": {"command": "npx", "timeout": 5}}})");
    const Json ours = Launch::current("docs").definitionFor(claude_, R"({"timeout": 5})"_json).value();
    QVERIFY(changeConfig(claude_, [&ours](const Config& config) { return config.with("Manuals", ours); }));

    putFile(file_, R"({"mcpServers": {"Manuals": {"command": "uvx"}}})");
    VERIFY_CONTAINS(errorOf(repair(lostInstallations().at(0))), "another server named 'Manuals'");
    putFile(file_, R"({"mcpServers":{"Manuals":{"timeout":5,"command":"npx"}}})");
    QCOMPARE(errorOf(repair(lostInstallations().at(0))), "");
    QVERIFY(lostInstallations().empty());
    QCOMPARE(loadConfig(claude_).value().definition("Manuals")["timeout"].bytes(), "5");
}

void LossTest::removalReachesAConfigThatAVariableHadMoved()
{
    const QString moved = home_->path("elsewhere.json");
    QVERIFY(install(claude_.at(moved), "docs"));
    QCOMPARE(uninstallEverywhere("docs").clients, std::vector{&claude_});
    QVERIFY(!QFile::exists(moved) && installations().empty());
}

void LossTest::theWatcherSeesALossAndItsRepair()
{
    const LossWatcher watcher;
    QVERIFY(install(claude_, "docs"));
    putFile(file_, "{}");
    QTRY_COMPARE(watcher.lostFrom("docs"), QStringList{"claude-desktop"});
    QVERIFY(repair(lostInstallations().at(0)));
    QTRY_COMPARE(watcher.lostFrom("docs"), QStringList());

    QVERIFY(QFileInfo(file_).dir().removeRecursively());
    QTRY_COMPARE(watcher.lostFrom("docs"), QStringList{"claude-desktop"});
    QVERIFY(repair(lostInstallations().at(0)));
    QTRY_COMPARE(watcher.lostFrom("docs"), QStringList());
}

const Suite<LossTest> lossSuite;

} // namespace bk::test

#include "LossTest.moc"
