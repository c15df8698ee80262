#include "base/platform/WindowsCommand.h"

#include "base/settings/CommandLine.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class WindowsCommandTest : public QObject {
    Q_OBJECT
private slots:
    void quotesOnlyWhatAProgramWouldSplit();
    void doublesBackslashesOnlyBeforeAQuote();
    void knowsAScriptByItsEnding();
    void keepsEverySignOfCmdBetweenQuotes();
    void refusesWhatCmdCannotPass();
    void aTypedPathKeepsItsBackslashes();
};

// moc cannot read the raw strings below.
#ifndef Q_MOC_RUN

namespace {

const Suite<WindowsCommandTest> windowsCommandSuite;

} // namespace

void WindowsCommandTest::quotesOnlyWhatAProgramWouldSplit()
{
    QCOMPARE(windowsCommand::lineFor({"C:/My Tools/node.exe", "/c", "a&b", "", "two words", "a\tb"}),
             "\"C:\\My Tools\\node.exe\" /c a&b \"\" \"two words\" \"a\tb\"");
}

void WindowsCommandTest::doublesBackslashesOnlyBeforeAQuote()
{
    QCOMPARE(windowsCommand::lineFor({"p", R"(a\\b\)", R"(C:\a b\)", R"(say "hi")", R"(a\"b)"}),
             R"("p" a\\b\ "C:\a b\\" "say \"hi\"" "a\\\"b")");
}

void WindowsCommandTest::knowsAScriptByItsEnding()
{
    for (const char* script : {"C:/node/npx.cmd", "RUN.BAT", "run.cmd. ."})
        QVERIFY2(windowsCommand::isScript(script), script);
    for (const char* program : {"cmd.exe", "cmd", "C:/a.cmd/node.exe"})
        QVERIFY2(!windowsCommand::isScript(program), program);
}

void WindowsCommandTest::keepsEverySignOfCmdBetweenQuotes()
{
    QCOMPARE(windowsCommand::scriptLineFor({"C:/a&b/npx.cmd", "-y", "@scope/name", "", R"({"a":"b&c"})", R"(x y\)"}),
             R"("C:\a&b\npx.cmd" -y @scope/name "" "{""a"":""b&c""}" "x y\\")");
    for (const QChar sign : QString("&|<>^()%!,;= \t"))
        QCOMPARE(windowsCommand::scriptLineFor({"s.cmd", QString("a") + sign}), QString(R"("s.cmd" "a)") + sign + '"');
}

void WindowsCommandTest::refusesWhatCmdCannotPass()
{
    VERIFY_CONTAINS(errorOf(windowsCommand::scriptLineFor({"s.cmd", "a\nb"})), "cannot pass a line break to s.cmd");
    VERIFY_CONTAINS(errorOf(windowsCommand::scriptLineFor({"s.cmd", QString(9000, 'x')})), "more than 8191 characters");
}

void WindowsCommandTest::aTypedPathKeepsItsBackslashes()
{
    const QStringList words{R"(C:\node\npx.cmd)", R"(\\host\My Share)", R"(it's "so")", R"(D:\)"};
    QCOMPARE(splitCommandLine(R"(C:\node\npx.cmd "\\host\My Share" "it's \"so\"" D:\)", System::Windows), words);
    QCOMPARE(splitCommandLine(joinCommandLine(words), System::Windows), words);
}

#endif

} // namespace bk::test

#include "WindowsCommandTest.moc"
