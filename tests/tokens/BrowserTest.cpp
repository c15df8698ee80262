#include "base/platform/Browser.h"

#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"
#include "tests/support/Waiting.h"

#include <QTest>

namespace bk::test {

class BrowserTest : public QObject {
    Q_OBJECT
private slots:
    void givesTheAddressToTheFirstBrowserThatExists();
    void opensOnlyWebAddresses();
};

namespace {

/// Empty for a success.
QString errorOfOpening(const QString& url)
{
    std::optional<QString> error;
    QObject context;
    openInBrowser(QUrl(url), &context, [&error](const Result<>& opened) { error = errorOf(opened); });
    return eventually([&error] { return error.has_value(); }) ? error.value_or(QString()) : "(no answer)";
}

const Suite<BrowserTest> browserSuite;

} // namespace

void BrowserTest::givesTheAddressToTheFirstBrowserThatExists()
{
    const ScratchHome home;
    const QString browser = home.path("browser");
    putFile(browser, "#!/bin/sh\nprintf '[%s]' \"$@\" >\"$HOME/opened\"\n");
    QVERIFY(QFile::setPermissions(browser, QFile::ReadOwner | QFile::ExeOwner));
    qputenv("BROWSER", QFile::encodeName("no-such-browser:" + browser + " --new-window"));
    QCOMPARE(errorOfOpening("http://127.0.0.1/authorize?a=$(b)&c='d';e"), "");
    QVERIFY(eventually([&home] {
        return bytesOf(home.path("opened")) == "[--new-window][http://127.0.0.1/authorize?a=$(b)&c='d';e]";
    }));
}

void BrowserTest::opensOnlyWebAddresses()
{
    qputenv("BROWSER", "true");
    for (const char* url : {"file:///page.html", "javascript:alert(1)", "--help", "https:"})
        VERIFY_CONTAINS(errorOfOpening(url), "only an http or https address");
}

} // namespace bk::test

#include "BrowserTest.moc"
