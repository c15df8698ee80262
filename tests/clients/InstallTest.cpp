#include "manage/clients/Install.h"

#include "base/platform/Paths.h"
#include "base/platform/Program.h"
#include "base/protocol/Json.h"
#include "manage/clients/ConfigFile.h"
#include "tests/clients/RandomToml.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <QDir>
#include <QTest>

namespace bk::test {

class InstallTest : public QObject {
    Q_OBJECT
private slots:
    void init();
    void cleanup();

    void writesAnAbsoluteCommandAndACustomHome();
    void aPlanShowsOurEntryAloneAndWritesNothing();
    void neverTouchesANamesakeThatIsNotOurs();
    void updatesAStalePathAndKeepsWhatTheUserAdded();
    void findsAnEntryThatTheUserRenamed();
    void leavesAnotherHomesEntryUnlessAskedByClient();
    void leavesADamagedConfigAlone();
    void leavesAReadOnlyConfigAlone();
    void keepsModeAndSymlinksAndDropsAByteOrderMark();
    void createsTheFileBehindADanglingLink();
    void keepsTenPrivateBackups();
    void keepsWhatTheClientWritesMeanwhile();
    void givesUpOnAConfigThatKeepsChanging();
    void uninstallKeepsWhatWasAddedSince();
    void uninstallGivesBackTheSameBytes();

private:
    std::optional<ScratchHome> home_;
    const clients::Client& claude_ = clients::clientTable().front();
    QString file_;
};

using namespace clients;

void InstallTest::init()
{
    home_.emplace();
    file_ = home_->path(".config/Claude/claude_desktop_config.json");
}

void InstallTest::cleanup()
{
    qunsetenv(paths::homeVariable);
    home_.reset();
}

void InstallTest::writesAnAbsoluteCommandAndACustomHome()
{
    const QString name = R"(a "b" \ %1 ü)";
    const auto server = [&] { return Json::parse(bytesOf(file_)).value()["mcpServers"][name.toStdString()]; };
    QCOMPARE(install(claude_, name).value().action, Change::Action::Add);
    QCOMPARE(server()["command"].toText(), program::path());
    QCOMPARE(server()["args"].elements().at(1).toText(), name);
    QVERIFY(!server()["env"]);
    QCOMPARE(modeOf(file_), "0600");
    QCOMPARE(bytesOf(file_).trimmed(), configText(claude_, name).value().toUtf8());
    QCOMPARE(install(claude_, name).value().action, Change::Action::None);

    qputenv(paths::homeVariable, home_->path("own").toUtf8());
    QCOMPARE(install(claude_, name).value().action, Change::Action::Update);
    QCOMPARE(server()["env"]["BRIDGEKEEPER_HOME"].toText(), home_->path("own"));
}

void InstallTest::aPlanShowsOurEntryAloneAndWritesNothing()
{
    const QByteArray text = R"({"mcpServers": {"docs": {"command": "/old/bridgekeeper", "args": ["connect", "docs"],
                                                        "env": {"TOKEN": "hunter2"}}}})";
    putFile(file_, text);
    const Change change = planInstall(claude_, "docs").value();
    QCOMPARE(change.file, file_);
    VERIFY_CONTAINS(change.before, "/old/bridgekeeper");
    VERIFY_CONTAINS(change.after, program::path());
    QVERIFY(!(change.before + change.after).contains("hunter2"));
    QCOMPARE(bytesOf(file_), text);
}

void InstallTest::neverTouchesANamesakeThatIsNotOurs()
{
    for (const QByteArray server : {R"({"command": "npx", "args": ["connect", "docs"]})", "null",
                                    R"({"command": "bridgekeeper", "args": ["bridge", "docs"]})",
                                    R"({"command": "bridgekeeper", "args": ["connect", "other"]})"}) {
        const QByteArray text = R"({"mcpServers": {"docs": )" + server + "}}";
        putFile(file_, text);
        VERIFY_CONTAINS(errorOf(install(claude_, "docs")), "already has a server named 'docs'");
        QVERIFY(!uninstall(claude_, "docs").value());
        QVERIFY(clientsHolding("docs").empty());
        QCOMPARE(bytesOf(file_), text);
    }
}

void InstallTest::updatesAStalePathAndKeepsWhatTheUserAdded()
{
    const QString text =
        R"({"mcpServers":{"docs":{"x":1.0,"command":"%1","args":["connect","docs"],"env":{"A":"b"%2}}}})";
    putFile(file_, text.arg("/old/bridgekeeper", R"(,"BRIDGEKEEPER_HOME":"/gone")").toUtf8());
    QCOMPARE(install(claude_, "docs").value().action, Change::Action::Update);
    QCOMPARE(bytesOf(file_), text.arg(program::path(), "").toUtf8());
}

void InstallTest::findsAnEntryThatTheUserRenamed()
{
    putFile(file_, R"({"mcpServers": {"Manuals": {"command": "bridgekeeper", "args": ["connect", "docs"]}}})");
    QCOMPARE(clientsHolding("docs"), std::vector{&claude_});
    QCOMPARE(uninstallEverywhere("docs").clients, std::vector{&claude_});
    QCOMPARE(bytesOf(file_), R"({"mcpServers": {}})");
}

void InstallTest::leavesAnotherHomesEntryUnlessAskedByClient()
{
    QVERIFY(install(claude_, "docs"));
    qputenv(paths::homeVariable, home_->path("own").toUtf8());
    QVERIFY(clientsHolding("docs").empty());
    QVERIFY(uninstallEverywhere("docs").clients.empty());
    QVERIFY(uninstall(claude_, "docs").value());
}

void InstallTest::leavesADamagedConfigAlone()
{
    const QByteArray text = "{\n\"a\": \"connect\"\n\"b\": 2}";
    putFile(file_, text);
    VERIFY_CONTAINS(errorOf(install(claude_, "docs")), file_ + " cannot be used: line 3");
    VERIFY_CONTAINS(uninstallEverywhere("docs").errors.value(0), "line 3");
    QCOMPARE(bytesOf(file_), text);
    putFile(file_, "{ none of ours");
    QCOMPARE(uninstallEverywhere("docs").errors, QStringList());
}

void InstallTest::leavesAReadOnlyConfigAlone()
{
    putFile(file_, "{}");
    QFile::setPermissions(file_, QFile::ReadOwner);
    VERIFY_CONTAINS(errorOf(install(claude_, "docs")), "is read-only");
    QCOMPARE(bytesOf(file_), "{}");
}

void InstallTest::keepsModeAndSymlinksAndDropsAByteOrderMark()
{
    // The link is relative and sits in a folder that is itself a link, as dotfile managers arrange it.
    const QString real = home_->path("dotfiles/claude.json");
    putFile(real, "\xEF\xBB\xBF{\"a\": 1}");
    QFile::setPermissions(real, QFile::ReadOwner | QFile::WriteOwner | QFile::ReadGroup);
    QVERIFY(makePrivateFolder(home_->path("dotfiles/Claude")) && makePrivateFolder(home_->path(".config")));
    QVERIFY(QFile::link(home_->path("dotfiles/Claude"), home_->path(".config/Claude")));
    QVERIFY(QFile::link("../claude.json", file_));

    QCOMPARE(errorOf(install(claude_, "docs")), "");
    QVERIFY(QFileInfo(file_).isSymLink());
    QCOMPARE(modeOf(real), "0640");
    QVERIFY(bytesOf(real).startsWith(R"({"a": 1, "mcpServers")"));
}

void InstallTest::createsTheFileBehindADanglingLink()
{
    const QString real = home_->path("claude.json");
    QVERIFY(makePrivateFolder(QFileInfo(file_).path()) && QFile::link(real, file_));
    QCOMPARE(errorOf(install(claude_, "docs")), "");
    VERIFY_CONTAINS(bytesOf(real), "connect");
    QVERIFY(uninstall(claude_, "docs").value());
    QVERIFY(QFileInfo(file_).isSymLink() && !QFile::exists(real));
}

void InstallTest::keepsTenPrivateBackups()
{
    const QDir backups(backupFolder(claude_));
    for (int year = 2000; year < 2012; ++year)
        putFile(backups.filePath(QString::number(year)), "older");
    putFile(file_, "{ }");
    QVERIFY(install(claude_, "docs"));
    const QStringList names = backups.entryList(QDir::Files, QDir::Name);
    QCOMPARE(names.size(), 10);
    QCOMPARE(bytesOf(backups.filePath(names.last())), "{ }");
    QCOMPARE(modeOf(backups.filePath(names.last())), "0600");
    QCOMPARE(QFileInfo(file_).dir().entryList(QDir::Files | QDir::Hidden).size(), 1);
}

void InstallTest::keepsWhatTheClientWritesMeanwhile()
{
    putFile(file_, "old");
    QVERIFY(editConfig(claude_, [this](const FileContent& content) {
        putFile(file_, "new");
        return Rewrite(content.value_or("") + " and ours");
    }));
    QCOMPARE(bytesOf(file_), "new and ours");
}

void InstallTest::givesUpOnAConfigThatKeepsChanging()
{
    const auto edited = editConfig(claude_, [this](const FileContent& content) {
        putFile(file_, content.value_or("") + "x");
        return Rewrite(QByteArray("ours"));
    });
    VERIFY_CONTAINS(errorOf(edited), "keeps changing");
    QCOMPARE(bytesOf(file_), "xxxxx");
}

void InstallTest::uninstallKeepsWhatWasAddedSince()
{
    Client lenient = claude_;
    lenient.syntax = Syntax::JsonWithComments;
    QVERIFY(install(lenient, "docs"));
    putFile(file_, bytesOf(file_).replace("\"mcpServers\"", "\"zoom\": 2,\n  \"mcpServers\""));
    QVERIFY(uninstall(lenient, "docs").value());
    QCOMPARE(bytesOf(file_), "{\n  \"zoom\": 2\n}\n");

    QVERIFY(install(lenient, "docs"));
    putFile(file_, bytesOf(file_).replace("\"docs\": {", "// mine\n\"docs\": {"));
    QVERIFY(uninstall(lenient, "docs").value());
    VERIFY_CONTAINS(bytesOf(file_), "// mine");
}

void InstallTest::uninstallGivesBackTheSameBytes()
{
    QVERIFY(rc::check([this] {
        Client client = claude_;
        client.syntax = static_cast<Syntax>(RandomConfig::below(3));
        if (RandomConfig::below(2) == 0)
            client = findClient("codex").value()->at(file_);
        const RandomConfig random(client.syntax);
        QFile::remove(file_);
        if (RandomConfig::below(6) > 0)
            putFile(file_, client.syntax == Syntax::Toml ? RandomToml().document() : random.document());
        const std::string before = bytesOf(file_).toStdString();
        RC_LOG() << before;

        QStringList names = QStringList{"docs", "wiki"}.first(1 + RandomConfig::below(2));
        for (const QString& name : names)
            RC_ASSERT(install(client, name).value().action == Change::Action::Add);
        if (RandomConfig::below(2) == 0)
            std::ranges::reverse(names);
        for (const QString& name : names)
            RC_ASSERT(uninstall(client, name).value());
        RC_ASSERT(bytesOf(file_).toStdString() == before);
    }));
}

const Suite<InstallTest> installSuite;

} // namespace bk::test

#include "InstallTest.moc"
