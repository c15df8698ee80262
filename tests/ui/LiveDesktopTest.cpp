// The real widgets against a real Supervisor, its worker, and a client on `connect`.
#include "base/settings/Settings.h"
#include "tests/support/MockServer.h"
#include "tests/support/Suite.h"
#include "tests/ui/UiFixture.h"
#include "ui/Desktop.h"
#include "ui/Timeline.h"

#include <QMessageBox>
#include <QTest>
#include <QTreeWidget>

namespace bk::test {

class LiveDesktopTest : public QObject {
    Q_OBJECT
private slots:
    void theSwitchAndPauseReachAClient();
    void showsAnOutageAndTheCallThatOutlastedIt();
    void loadsToolsAndHidesOneFromAClient();
    void repairsAndUninstallsAClientsEntry();
    void removesAnEntryOnlyAfterAYes();
};

namespace {

/// The window, open on the entry `docs`.
struct LiveDesktop {
    [[nodiscard]] bool open(const QStringList& flags = {})
    {
        server.tools["drop_table"] = server.tools["echo"];
        home.start({"supervise"});
        return eventually([this] { return observer.attach(); })
               && home.run(QStringList{"add", "docs", server.url(), "--initial-retry-interval", "1h"} + flags).code == 0
               && shows("1 connected");
    }

    McpClient& client() { return home.client({"connect", "docs"}); }

    [[nodiscard]] bool shows(const QString& text) const
    {
        return eventually([&] { return labelsIn(window).contains(text); });
    }

    [[nodiscard]] bool click(const QString& text) const
    {
        if (!eventually([&] { return buttonIn(window, text) != nullptr; }))
            return false;
        buttonIn(window, text)->click();
        return true;
    }

    void flip(const QString& list, int row) const
    {
        const auto* view = viewNamed<QListView>(window, list);
        const QRect area = view->visualRect(view->model()->index(row, 0));
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, ui::SwitchList::switchIn(area).center());
    }

    MockServer server;
    OwnWorld home;
    Observer observer;
    ui::Desktop desktop{observer};
    ui::Window& window = desktop.window();
};

} // namespace

void LiveDesktopTest::theSwitchAndPauseReachAClient()
{
    LiveDesktop f;
    QVERIFY(f.open());
    McpClient& client = f.client();
    QVERIFY(client.handshake());
    f.flip("Servers", 0);
    QVERIFY(f.shows("1 off"));
    QTRY_VERIFY(client.echo("a").contains("switched off"));
    f.flip("Servers", 0);
    QTRY_COMPARE(client.echo("b"), "b");

    actionIn(f.desktop.menu(), "Pause all")->trigger();
    QVERIFY(f.shows("All servers are paused"));
    QVERIFY(actionIn(f.desktop.menu(), "Pause all")->isChecked());
    QVERIFY(actionIn(f.desktop.menu(), "docs — paused")->isChecked());
    QTRY_VERIFY(client.echo("c") != "c");
    QVERIFY(f.click("Resume all"));
    QTRY_COMPARE(client.echo("d"), "d");
}

void LiveDesktopTest::showsAnOutageAndTheCallThatOutlastedIt()
{
    LiveDesktop f;
    QVERIFY(f.open());
    McpClient& client = f.client();
    QVERIFY(client.handshake());
    QCOMPARE(client.echo("private"), "private");
    QVERIFY(f.shows("1 call,"));

    f.server.stop();
    QVERIFY(f.shows("Nothing listens there"));
    const Json waiting = client.startEcho("late");
    QTRY_VERIFY(actionIn(f.desktop.menu(), "docs — reconnecting")->text().contains("1 buffered"));
    f.server.start();
    QVERIFY(f.click("Retry now"));
    QCOMPARE(textOf(client.replyTo(waiting)), "late");
    QVERIFY(f.shows("2 calls, median"));
    QTRY_VERIFY(f.window.findChild<ui::Timeline*>()->accessibleDescription().contains("reconnecting"));

    const auto* calls = viewNamed<QTreeWidget>(f.window, "Recent calls");
    QCOMPARE(calls->topLevelItemCount(), 2);
    QCOMPARE(calls->topLevelItem(0)->text(1), "echo");
}

void LiveDesktopTest::loadsToolsAndHidesOneFromAClient()
{
    LiveDesktop f;
    QVERIFY(f.open({"--ignore-tool", "drop_*"}));
    openTab(f.window, "Tools");
    QVERIFY(f.click("Load tools"));
    const QAbstractItemModel* tools = viewNamed<QListView>(f.window, "Tools")->model();
    QTRY_COMPARE_WITH_TIMEOUT(tools->rowCount(), 2, 20'000);
    QTRY_VERIFY(tools->index(0, 0).data(ui::SwitchList::detailRole).toString().contains("pattern drop_*"));

    McpClient& client = f.client();
    QVERIFY(client.handshake());
    f.flip("Tools", 0);
    f.flip("Tools", 1);
    QTRY_COMPARE(tools->index(1, 0).data(Qt::CheckStateRole).toInt(), Qt::Unchecked);
    QCOMPARE(loadEntry("docs").value().options.ignoredTools, QStringList({"drop_*", "echo"}));
    QTRY_VERIFY(client.echo("a") != "a");
    f.flip("Tools", 1);
    QTRY_COMPARE(client.echo("b"), "b");
}

void LiveDesktopTest::repairsAndUninstallsAClientsEntry()
{
    LiveDesktop f;
    QVERIFY(f.open());
    const QString config = ".cursor/mcp.json";
    QCOMPARE(f.home.run({"install", "docs", "--client", "cursor"}).code, 0);
    f.home.write(config, "{}");
    QVERIFY(f.shows("Missing from Cursor"));
    QVERIFY(f.click("Repair"));
    QVERIFY(f.shows("is back in Cursor"));
    QVERIFY(f.home.read(config).contains("docs"));
    QTRY_VERIFY(!labelsIn(f.window).contains("Missing from"));

    openTab(f.window, "Clients");
    QVERIFY(f.click("Uninstall"));
    QVERIFY(f.shows("Uninstalled"));
    QVERIFY(!f.home.read(config).contains("docs"));
    QTRY_VERIFY(buttonIn(f.window, "Uninstall") == nullptr);

    QCOMPARE(f.home.run({"install", "docs", "--client", "cursor"}).code, 0);
    f.home.write(config, "{}");
    QVERIFY(f.click("Leave it out"));
    QTRY_VERIFY(!labelsIn(f.window).contains("Missing from"));
    QCOMPARE(f.home.read(config), "{}");
}

void LiveDesktopTest::removesAnEntryOnlyAfterAYes()
{
    LiveDesktop f;
    QVERIFY(f.open());
    QVERIFY(f.click("Remove"));
    QVERIFY(isSavedAsEnabled("docs"));
    buttonIn(*f.window.findChild<QMessageBox*>(), "Remove")->click();
    QVERIFY(f.shows("No servers yet"));
    QVERIFY(!loadEntry("docs"));
}

const Suite<LiveDesktopTest> liveDesktopSuite;

} // namespace bk::test

#include "LiveDesktopTest.moc"
