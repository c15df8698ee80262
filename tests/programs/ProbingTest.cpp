// `tools` and `call`, which try an entry from a terminal.
#include "tests/programs/Local.h"
#include "tests/support/MockServer.h"
#include "tests/support/Processes.h"
#include "tests/support/Scratch.h"

namespace bk::test {

class ProbingTest : public QObject {
    Q_OBJECT
private slots:
    void toolsListsWhatTheServerOffers();
    void aToolListWithNoEndIsRefused();
    void callPrintsTheTextAndLeavesNoServerBehind();
    void argumentsMayComeFromStdinAsPeopleSaveThem();
    void badJsonIsWrongUsageAndNothingRuns();
    void aToolErrorExitsWithOne();
    void controlCharactersDoNotReachTheTerminal();
    void aLargeResultPrintsWhole();
    void allJoinsThePagesOfEveryKindOfEntry();
    void aLargeResultWithoutAllIsOnePageAndAHint();
    void anEntryThatIsUnknownOrOffIsRefused();
    void aRememberedListDoesNotHideAnOutage();
    void aServerThatCannotStartIsQuoted();
    void aServerThatIgnoresUnknownMethodsCanStillBeTried();
    void anInterruptedCallIsCancelled();
};

namespace {

/// The local entry `notes` and the HTTP entry `docs`.
struct TwoEntries {
    explicit TwoEntries(const QStringList& flags = {})
    {
        QCOMPARE(world
                     .run(QStringList{"add", "notes"} + flags
                          + serverAfter("[ ! -e broken ] || { echo no disk >&2; exit 1; }"))
                     .code,
                 0);
        QCOMPARE(world.run(QStringList{"add", "docs", server.url()} + flags).code, 0);
    }

    Outcome callWithInput(const QString& entry, const QByteArray& input, const QStringList& flags = {})
    {
        QProcess& process = world.start(QStringList{"call", entry, "echo", "-"} + flags);
        process.write(input);
        process.closeWriteChannel();
        return outcomeOf(process);
    }

    MockServer server;
    World world;
};

QString longText()
{
    QString text;
    for (int line = 0; line < 8000; ++line)
        text += QString("%1 déjà vu 🌉\n").arg(line);
    return text;
}

QByteArray echoOf(const QString& text)
{
    return Json::object({{"text", Json::text(text)}}).bytes();
}

} // namespace

void ProbingTest::toolsListsWhatTheServerOffers()
{
    TwoEntries f;
    const Outcome plain = f.world.run({"tools", "notes"});
    QCOMPARE(plain.code, 0);
    QVERIFY2(plain.out.startsWith("echo()\npid()\n"), qPrintable(plain.out));
    QCOMPARE(plain.err, "");

    const Json listed = Json::parse(f.world.run({"tools", "docs", "--json"}).out.toUtf8()).value_or(Json());
    QCOMPARE(listed["tools"].elements().at(0).bytes(), R"({"inputSchema":{"type":"object"},"name":"echo"})");
}

void ProbingTest::aToolListWithNoEndIsRefused()
{
    TwoEntries f;
    f.server.intercept = [&f, page = 0](const Message& message, loopback::Exchange& exchange) mutable {
        if (message.method() != Method::ListTools)
            return false;
        const Json result = Json::object({{"tools", "[]"_json}, {"nextCursor", Json::text(QString::number(++page))}});
        f.server.send(exchange, Message::reply(message.id(), result).json().bytes());
        return true;
    };
    const Outcome outcome = f.world.run({"tools", "docs"});
    QCOMPARE(outcome.code, 1);
    VERIFY_CONTAINS(outcome.err, "1000 pages");
}

void ProbingTest::callPrintsTheTextAndLeavesNoServerBehind()
{
    TwoEntries f;
    const Outcome echoed = f.world.run({"call", "docs", "echo", R"({"text": "déjà vu 🌉"})"});
    QCOMPARE(echoed.code, 0);
    QCOMPARE(echoed.out, "déjà vu 🌉\n");
    QCOMPARE(f.server.echoed(), QStringList{"déjà vu 🌉"});
    QVERIFY(goesAway(f.world.run({"call", "notes", "pid"}).out.trimmed().toLongLong()));
}

void ProbingTest::argumentsMayComeFromStdinAsPeopleSaveThem()
{
    TwoEntries f;
    QCOMPARE(f.callWithInput("notes", "\xEF\xBB\xBF{\r\n\t\"text\": \"é\"\r\n}\r\n").out, "é\n");
}

void ProbingTest::badJsonIsWrongUsageAndNothingRuns()
{
    TwoEntries f;
    for (const char* json : {"{text: 1}", "[1,2]", "7", "", "-"}) {
        const Outcome outcome = f.world.run({"call", "notes", "echo", json});
        QCOMPARE(outcome.code, 2);
        VERIFY_CONTAINS(outcome.err, "JSON");
    }
    QCOMPARE(f.world.read("calls"), "");
}

void ProbingTest::aToolErrorExitsWithOne()
{
    TwoEntries f;
    f.server.tools["refuse"] = [&f](const Message& call, loopback::Exchange& exchange) {
        f.server.send(exchange, Message::errorReply(call.id(), RpcError::InvalidParams, "no city").json().bytes());
    };
    const Outcome refused = f.world.run({"call", "docs", "refuse"});
    QCOMPARE(refused.code, 1);
    VERIFY_CONTAINS(refused.err, "-32602: no city");

    const Outcome crashed = f.world.run({"call", "notes", "crash"});
    QCOMPARE(crashed.code, 1);
    VERIFY_CONTAINS(crashed.out, "may have run");
    QCOMPARE(f.world.read("calls"), "crash\n");
}

void ProbingTest::controlCharactersDoNotReachTheTerminal()
{
    TwoEntries f;
    const QByteArray input = R"({"text":"\u001b[2Ja\rb\u009b\u0000\tc\r\n"})";
    QCOMPARE(f.callWithInput("docs", input).out, "␛[2Ja␍b\uFFFD␀\tc\r\n");

    const QString json = f.callWithInput("docs", input, {"--json"}).out;
    QVERIFY(!json.contains(QChar(0x9b)));
    QCOMPARE(Json::parse(json.toUtf8()).value_or(Json())["content"].elements().at(0)["text"].toText(),
             Json::fromValid(input)["text"].toText());
}

void ProbingTest::aLargeResultPrintsWhole()
{
    TwoEntries f;
    for (const char* entry : {"notes", "docs"}) {
        QCOMPARE(f.callWithInput(entry, echoOf(longText())).out, longText());
        QVERIFY(!f.world.run({"tools", entry}).out.contains("read_more"));
    }
}

void ProbingTest::allJoinsThePagesOfEveryKindOfEntry()
{
    TwoEntries f({"--max-result-bytes", "40000"});
    const QString byteOrderMarks = '[' + QString(30'000, QChar::ByteOrderMark) + "]\n";
    for (const char* entry : {"notes", "docs"}) {
        for (const QString& text : {longText(), QString("é🌉").repeated(30'000) + '\n', byteOrderMarks}) {
            const Outcome outcome = f.callWithInput(entry, echoOf(text), {"--all"});
            QCOMPARE(outcome.code, 0);
            QCOMPARE(outcome.out, text);
        }
    }
    QCOMPARE(f.world.read("calls"), "echo\necho\necho\n");
    QVERIFY(f.callWithInput("docs", echoOf(longText()), {"--all", "--json"}).out.count('\n') > 3);
}

void ProbingTest::aLargeResultWithoutAllIsOnePageAndAHint()
{
    TwoEntries f({"--max-result-bytes", "40000"});
    const Outcome outcome = f.callWithInput("notes", echoOf(longText()));
    QCOMPARE(outcome.code, 0);
    QVERIFY(outcome.out.contains("\n0 déjà vu") && !outcome.out.contains("\n7999 déjà vu"));
    VERIFY_CONTAINS(outcome.err, "--all");
}

void ProbingTest::anEntryThatIsUnknownOrOffIsRefused()
{
    TwoEntries f;
    const Outcome unknown = f.world.run({"tools", "dogs"});
    QCOMPARE(unknown.code, 1);
    QVERIFY2(unknown.err.contains("dogs") && unknown.err.contains("docs"), qPrintable(unknown.err));

    QCOMPARE(f.world.run({"disable", "docs"}).code, 0);
    const Outcome off = f.world.run({"call", "docs", "echo"});
    QCOMPARE(off.code, 1);
    VERIFY_CONTAINS(off.err, "switched off");

    QCOMPARE(f.world.run({"pause"}).code, 0);
    VERIFY_CONTAINS(f.world.run({"tools", "notes"}).err, "`bridgekeeper resume`");
}

void ProbingTest::aRememberedListDoesNotHideAnOutage()
{
    TwoEntries f;
    QCOMPARE(f.world.run({"tools", "docs"}).code, 0);
    f.server.stop();
    for (const QStringList& command : {QStringList{"tools", "docs"}, QStringList{"call", "docs", "echo"}}) {
        const Outcome outcome = f.world.run(command);
        QCOMPARE(outcome.code, 1);
        QCOMPARE(outcome.out, "");
        QVERIFY2(outcome.err.contains("cannot be reached") && outcome.err.contains("refused"), qPrintable(outcome.err));
    }
    f.server.start();
    const Outcome back = f.world.run({"tools", "docs"});
    QVERIFY2(back.code == 0, qPrintable(back.err));
    QCOMPARE(f.server.echoed(), QStringList());
}

void ProbingTest::aServerThatCannotStartIsQuoted()
{
    TwoEntries f;
    f.world.write("broken", "");
    const Outcome outcome = f.world.run({"tools", "notes"});
    QCOMPARE(outcome.code, 1);
    VERIFY_CONTAINS(outcome.err, "no disk");
}

void ProbingTest::aServerThatIgnoresUnknownMethodsCanStillBeTried()
{
    World world;
    const QString filtered = R"(grep --line-buffered -v prompts/get | "$0")";
    QCOMPARE(world.run({"add", "terse", "--", "sh", "-c", filtered, scriptedServer()}).code, 0);
    QCOMPARE(world.run({"call", "terse", "echo", R"({"text":"here"})"}).out, "here\n");
}

void ProbingTest::anInterruptedCallIsCancelled()
{
    TwoEntries f;
    f.server.tools["hang"] = [](const Message&, loopback::Exchange& exchange) { exchange.beginEvents(); };
    QProcess& process = f.world.start({"call", "docs", "hang"});
    QVERIFY(eventually([&f] { return !f.server.callsOf("hang").empty(); }));
    process.terminate();
    QCOMPARE(outcomeOf(process).code, 1);
    QVERIFY(eventually([&f] {
        return std::ranges::any_of(f.server.receipts(), [](const MockServer::Receipt& receipt) {
            return receipt.message.method() == Method::Cancelled;
        });
    }));
}

const Suite<ProbingTest> probingSuite;

} // namespace bk::test

#include "ProbingTest.moc"
