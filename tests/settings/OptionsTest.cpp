#include "base/settings/Options.h"

#include "base/platform/Log.h"
#include "base/settings/Entry.h"
#include "base/settings/Headers.h"
#include "base/settings/Url.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <QDir>
#include <QTest>

#include <rapidcheck.h>

namespace bk::test {

class OptionsTest : public QObject {
    Q_OBJECT
private slots:
    void readsDurationsAsPeopleWriteThem();
    void refusesWhatIsNoDuration();
    void anyDurationSurvivesFormatting();
    void aBadValueNamesItsFlag();
    void aBadSecretIsNotQuoted();
    void aListReplacesTheItemOfTheSameKey();
    void onlyTimingAndSizeFlagsFallBackToTheEnvironment();
    void aBadFallbackNamesItsVariable();
    void readsAHeaderFileHoweverItWasSaved();
    void aBadHeaderFileNamesItsLine();
    void expandsVariablesOnceAndMasksTheResult();
    void allowsPlainHttpOnlyOnThisMachine();
    void neverShowsTheSecretsOfAUrl();
    void makesOnlyPathsAbsolute();
};

namespace {

QString assigning(Options& options, const char* flag, const QString& value)
{
    return errorOf(findOption(flag)->assign(options, value));
}

QByteArray resolved(const Options& options)
{
    QByteArrayList lines;
    for (const Headers headers = resolveHeaders(options).value(); const Header& header : headers)
        lines += header.name + '=' + header.value;
    return lines.join(';');
}

} // namespace

void OptionsTest::readsDurationsAsPeopleWriteThem()
{
    QCOMPARE(parseDuration("250ms").value(), 250ms);
    QCOMPARE(parseDuration("1.5s").value(), 1500ms);
    QCOMPARE(parseDuration("1h30m").value(), 90min);
    QCOMPARE(parseDuration("1m5ms").value(), 60005ms);
    QCOMPARE(parseDuration("0").value(), 0ms);
}

void OptionsTest::refusesWhatIsNoDuration()
{
    for (const char* text : {"", "5", "s", "-1s", "5 s", "5s ", "5s\n", "1e3s", "5sec", "1,5s", "soon"})
        VERIFY_CONTAINS(errorOf(parseDuration(text)), "write it like");
    VERIFY_CONTAINS(errorOf(parseDuration("366d")), "longer than a year");
    QVERIFY(!parseDuration(QString(400, '9') + 's'));
}

void OptionsTest::anyDurationSurvivesFormatting()
{
    QVERIFY(rc::check([] {
        const Duration duration(*rc::gen::inRange<qint64>(0, Duration(365 * 24h).count()));
        RC_ASSERT(parseDuration(formatDuration(duration)) == duration);
    }));
}

void OptionsTest::aBadValueNamesItsFlag()
{
    Options options;
    for (const auto& [flag, value] : {std::pair("max-wait", "0s"),
                                      {"initial-retry-interval", "0.1ms"},
                                      {"request-timeout", "5"},
                                      {"max-result-bytes", "-1"},
                                      {"max-result-bytes", "12"},
                                      {"profile", "emacs"},
                                      {"transport", "ws"},
                                      {"cwd", ""},
                                      {"launch", " "}})
        VERIFY_CONTAINS(assigning(options, flag, value), QString("--%1 '%2': ").arg(flag, value));
    QVERIFY(options == Options());
}

void OptionsTest::aBadSecretIsNotQuoted()
{
    Options options;
    for (const auto& [flag, value] :
         {std::pair("header", "Bearer hunter2"), {"header", "A: hunter2\r\nB: c"}, {"env", "hunter2"}}) {
        const QString error = assigning(options, flag, value);
        VERIFY_CONTAINS(error, flag);
        QVERIFY2(!error.contains("hunter2"), qPrintable(error));
    }
}

void OptionsTest::aListReplacesTheItemOfTheSameKey()
{
    Options options;
    for (const char* header : {"X-Key: 1", "X-Key-2: 2", "x-key : 3", "X-KEY: 4"})
        QCOMPARE(assigning(options, "header", header), "");
    for (const char* variable : {"A=1", "a=2", "A=3=4"})
        QCOMPARE(assigning(options, "env", variable), "");
    QCOMPARE(options.headers, (QStringList{"X-Key-2: 2", "X-KEY: 4"}));
    QCOMPARE(options.environment, (QStringList{"a=2", "A=3=4"}));
}

void OptionsTest::onlyTimingAndSizeFlagsFallBackToTheEnvironment()
{
    const std::map<QByteArray, QByteArray> variables{{"MCP_BRIDGE_MAX_WAIT", "1s"},
                                                     {"MCP_BRIDGE_REQUEST_TIMEOUT", "2s"},
                                                     {"MCP_BRIDGE_MAX_RESULT_BYTES", "0"},
                                                     {"MCP_BRIDGE_INITIAL_RETRY_INTERVAL", ""},
                                                     {"MCP_BRIDGE_ALLOW_HTTP", "true"}};
    for (const auto& [name, value] : variables)
        qputenv(name.constData(), value);
    Options options{.maxWait = 9s};
    const auto applied = applyEnvironment(options);
    for (const auto& [name, value] : variables)
        qunsetenv(name.constData());
    QCOMPARE(errorOf(applied), "");
    QVERIFY((options == Options{.maxWait = 9s, .requestTimeout = 2s, .maxResultBytes = 0}));
}

void OptionsTest::aBadFallbackNamesItsVariable()
{
    qputenv("MCP_BRIDGE_MAX_WAIT", "soon");
    Options options;
    const QString error = errorOf(applyEnvironment(options));
    qunsetenv("MCP_BRIDGE_MAX_WAIT");
    VERIFY_CONTAINS(error, "MCP_BRIDGE_MAX_WAIT");
    VERIFY_CONTAINS(error, "'soon'");
}

void OptionsTest::readsAHeaderFileHoweverItWasSaved()
{
    const ScratchHome home;
    const Options options{.headers = {"b: flag"}, .headerFile = home.path("headers")};
    for (const char* text : {"A: x:ü\nB: 2\n", "\xEF\xBB\xBF"
                                               "A:\tx:ü \r\n\r\n  # note\r\nB:2"}) {
        putFile(options.headerFile, text);
        QCOMPARE(resolved(options), "A=x:ü;b=flag");
    }
    putFile(options.headerFile, "");
    QCOMPARE(resolved(options), "b=flag");
}

void OptionsTest::aBadHeaderFileNamesItsLine()
{
    const ScratchHome home;
    const Options options{.headerFile = home.path("headers")};
    VERIFY_CONTAINS(errorOf(resolveHeaders(options)), "does not exist");
    putFile(options.headerFile, "A: 1\n\nBearer hunter2\n");
    const QString error = errorOf(resolveHeaders(options));
    VERIFY_CONTAINS(error, "line 3");
    QVERIFY(!error.contains("hunter2"));
}

void OptionsTest::expandsVariablesOnceAndMasksTheResult()
{
    Options options{.headers = {"A: Bearer ${BK_TOKEN}", "B: ${BK_UNSET:-plain}"}};
    VERIFY_CONTAINS(errorOf(resolveHeaders(options)), "BK_TOKEN is not set");
    options.environment = {"BK_TOKEN=s3cret-${HOME}"};
    QCOMPARE(resolved(options), "A=Bearer s3cret-${HOME};B=plain");
    QCOMPARE(log::masked("bad token s3cret-${HOME}"), "bad token ***");
}

void OptionsTest::allowsPlainHttpOnlyOnThisMachine()
{
    for (const char* url : {"http://localhost:1/mcp", "http://127.0.0.2/", "http://[::1]/", "https://example.com"})
        QCOMPARE(errorOf(parseServerUrl(url, false)), "");
    for (const char* url : {"http://example.com/", "http://127.0.0.1.example.com/", "http://localhost@example.com/"}) {
        VERIFY_CONTAINS(errorOf(parseServerUrl(url, false)), "--allow-http");
        QCOMPARE(errorOf(parseServerUrl(url, true)), "");
    }
}

void OptionsTest::neverShowsTheSecretsOfAUrl()
{
    for (const char* url : {"http://me:hunter2@example.com/?key=hunter2", "ftp://me:hunter2@example.com/?key=hunter2",
                            "example.com/mcp?key=hunter2", "https://me:hunter2?x@example.com/"}) {
        const QString error = errorOf(parseServerUrl(url, false));
        QVERIFY2(!error.isEmpty() && !error.contains("hunter2"), qPrintable(error));
    }
}

void OptionsTest::makesOnlyPathsAbsolute()
{
    const ScratchHome home;
    putFile(home.path("server.js"), "");
    putFile(home.path("run/keep"), "");
    QCOMPARE(withAbsolutePaths({"node", "server.js", "run", "./new", "@scope/package", "-v"}, home.path("")),
             (QStringList{"node", home.path("server.js"), "run", home.path("new"), "@scope/package", "-v"}));
    QCOMPARE(withAbsolutePaths({"bin/server"}, home.path("")), QStringList{home.path("bin/server")});
}

const Suite<OptionsTest> optionsSuite;

} // namespace bk::test

#include "OptionsTest.moc"
