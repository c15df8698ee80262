// Every client's spelling of a server, read as an entry and written back.
#include "manage/adoption/Definition.h"

#include "base/settings/Headers.h"
#include "manage/adoption/Description.h"
#include "manage/adoption/Plain.h"
#include "manage/adoption/Snippet.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class DefinitionTest : public QObject {
    Q_OBJECT
private slots:
    void readsEachClientsShapes_data();
    void readsEachClientsShapes();
    void skipsWhatItCannotReproduce_data();
    void skipsWhatItCannotReproduce();
    void anMcpRemoteLineKeepsItsHeadersAndVariables();
    void anMcpRemoteLineThatCannotBeHonouredStaysLocal_data();
    void anMcpRemoteLineThatCannotBeHonouredStaysLocal();
    void describingAnEntryShowsNoSecret();
    void onlyAUrlWithoutAuthorizationMayNeedASignIn();
    void readsEachFormOfSnippet_data();
    void readsEachFormOfSnippet();
    void aBadSnippetSaysWhy();
    void everyClientsPlainFormReadsBackAsTheSameServer();
};

namespace {

using namespace adoption;

Result<Entry> readIn(const QString& client, const QString& definition)
{
    return entryFrom("docs", Json::parse(definition.toUtf8()).value(), clients::findClient(client).value());
}

void addCase(const char* name, const char* client, const char* definition, const char* expected)
{
    QTest::newRow(name) << QString(client) << QString(definition) << QString(expected);
}

void addCaseColumns()
{
    for (const char* column : {"client", "definition", "expected"})
        QTest::addColumn<QString>(column);
}

const Suite<DefinitionTest> definitionSuite;

} // namespace

void DefinitionTest::readsEachClientsShapes_data()
{
    addCaseColumns();
    const char* program = "node a.js (env KEY=***)";
    const char* remote = "https://h.test/mcp (header Key:***)";
    addCase("flat", "claude-desktop", R"({"command":"node","args":["a.js"],"env":{"KEY":"${V}"}})", program);
    addCase("number", "vscode", R"({"type":"stdio","command":"node","args":["a.js"],"env":{"KEY":1}})", program);
    addCase("one line", "cursor", R"({"command":"node a.js","env":{"KEY":"v"}})", program);
    addCase("old Zed", "zed", R"({"command":{"path":"node","args":["a.js"],"env":{"KEY":"v"}}})", program);
    addCase("nested", "cline", R"({"url":"x","transport":{"command":"node","args":["a.js"],"env":{"KEY":"v"}}})",
            program);
    addCase("folder", "codex", R"({"command":"node","cwd":"/srv"})", "node (cwd /srv)");
    addCase("ignored folder", "claude-desktop", R"({"command":"node","cwd":"/srv","env":null})", "node");
    addCase("typed", "claude-code", R"({"type":"streamable-http","url":"https://h.test/mcp","headers":{"Key":"1"}})",
            remote);
    addCase("serverUrl", "windsurf", R"({"serverUrl":"https://h.test/mcp","headers":{"Key":"1"}})", remote);
    addCase("httpUrl", "gemini", R"({"httpUrl":"https://h.test/mcp","headers":{"Key":"1"}})", remote);
    addCase("http_headers", "codex", R"({"url":"https://h.test/mcp","http_headers":{"Key":"1"}})", remote);
    addCase("sse", "windsurf", R"({"url":"https://h.test","transport":"sse"})", "https://h.test (transport sse)");
    addCase("plain HTTP", "cursor", R"({"url":"http://h.test"})", "http://h.test (allow-http)");
    addCase("OAuth client", "claude-code",
            R"({"type":"http","url":"https://h.test","oauth":{"clientId":"c","callbackPort":8123}})",
            "https://h.test (client-id c, callback-port 8123)");
    addCase("scopes", "cursor", R"({"url":"https://h.test","auth":{"CLIENT_ID":"c","scopes":["a","b"]}})",
            "https://h.test (client-id c, scope a b)");
    addCase(
        "mcp-remote's scope and port", "claude-desktop",
        R"({"command":"mcp-remote","args":["https://h.test","8123","--static-oauth-client-metadata","{\"scope\":\"a\"}"]})",
        "https://h.test (scope a, callback-port 8123)");
    addCase("behind cmd", "claude-desktop",
            R"({"command":"cmd","args":["/c","npx","mcp-remote@0.1.2","--header","Key:1","https://h.test/mcp"]})",
            remote);
}

void DefinitionTest::readsEachClientsShapes()
{
    QFETCH(QString, client);
    QFETCH(QString, definition);
    const auto entry = readIn(client, definition);
    QTEST(entry ? describe(*entry) : entry.error(), "expected");
}

void DefinitionTest::skipsWhatItCannotReproduce_data()
{
    addCaseColumns();
    addCase("input", "vscode", R"({"command":"a","env":{"K":"${input:key}"}})", "${input:key}");
    addCase("tilde", "vscode", R"({"command":"~/a"})", "relies on ~");
    addCase("default", "claude-code", R"({"command":"a","args":["${K:-hunter2}"]})", "${K}");
    addCase("bare", "gemini", R"({"url":"https://h.test","headers":{"X":"a$hunter2"}})", "$VARIABLE");
    addCase("in a URL", "cursor", R"({"url":"${env:BASE}/mcp"})", "${env:BASE}");
    addCase("literal", "zed", R"({"url":"https://h.test","headers":{"X":"${hunter2}"}})", "plain text");
    addCase("token", "codex", R"({"url":"https://h.test","bearer_token_env_var":"T"})", "own variables");
    addCase("disabled", "cline", R"({"command":"a","disabled":true})", "switched off");
    addCase("not enabled", "codex", R"({"command":"a","enabled":false})", "switched off");
    addCase("extension", "zed", R"({"settings":{}})", "extension");
    addCase("websocket", "claude-code", R"({"type":"ws","url":"wss://h.test"})", "transport");
    addCase("socket", "vscode", R"({"type":"http","url":"unix:///a.sock"})", "not an http");
    addCase("secret", "cursor", R"({"url":"https://h.test","auth":{"CLIENT_SECRET":"hunter2"}})", "CLIENT_SECRET");
    addCase("bad args", "cursor", R"({"command":"a","args":"hunter2"})", "list");
    addCase("no object", "cursor", R"("hunter2")", "not an object");
}

void DefinitionTest::skipsWhatItCannotReproduce()
{
    QFETCH(QString, client);
    QFETCH(QString, definition);
    QFETCH(QString, expected);
    const QString reason = errorOf(readIn(client, definition));
    VERIFY_CONTAINS(reason, expected);
    QVERIFY(!reason.contains("hunter2"));
}

void DefinitionTest::anMcpRemoteLineKeepsItsHeadersAndVariables()
{
    const auto entry = readIn("claude-code", R"({"command":"npx","env":{"AUTH":"Bearer t"},"args":["-y","mcp-remote",
        "https://h.test/sse","--header","Authorization:${AUTH}","--transport","sse-only","--ignore-tool","rm*"]})");
    QCOMPARE(errorOf(entry), "");
    const Options expected{.headers = {"Authorization: ${AUTH}"},
                           .transport = Transport::Sse,
                           .ignoredTools = {"rm*"},
                           .environment = {"AUTH=Bearer t"}};
    QCOMPARE(entry->url, "https://h.test/sse");
    QVERIFY(entry->options == expected);
}

void DefinitionTest::anMcpRemoteLineThatCannotBeHonouredStaysLocal_data()
{
    QTest::addColumn<QString>("arguments");
    QTest::addColumn<QString>("reason");
    QTest::newRow("flag") << R"("https://h.test","--header-command","token")"
                          << "--header-command";
    QTest::newRow("variable") << R"("https://h.test","--header","X:${T}")"
                              << "client's environment";
    QTest::newRow("plain HTTP") << R"("http://h.test")"
                                << "--allow-http";
}

void DefinitionTest::anMcpRemoteLineThatCannotBeHonouredStaysLocal()
{
    QFETCH(QString, arguments);
    QFETCH(QString, reason);
    const Entry entry =
        readIn("claude-desktop", R"({"command":"npx","args":["mcp-remote",)" + arguments + "]}").value();
    QCOMPARE(entry.kind(), Kind::Local);
    VERIFY_CONTAINS(describe(entry), reason);
}

void DefinitionTest::describingAnEntryShowsNoSecret()
{
    const Entry local{.command = {"npx", "-y", "@a/server", "/srv", "--key", "hunter", "--key=hunter2", "K=hunter2",
                                  "postgres://u:hunter2@h/db", "https://h.test/?k=hunter2", "sk-hunter2"},
                      .options = {.environment = {"K=hunter2"}}};
    QCOMPARE(describe(local),
             "npx -y @a/server /srv --key *** --key=*** K=*** postgres://***@h/db https://h.test/?*** *** (env K=***)");
    const Entry remote{.url = "https://u:hunter2@h.test/mcp?k=hunter2", .options = {.headers = {"X: hunter2"}}};
    QCOMPARE(describe(remote), "https://h.test/mcp (header X:***)");
}

void DefinitionTest::onlyAUrlWithoutAuthorizationMayNeedASignIn()
{
    QVERIFY(mayNeedSignIn({.url = "https://h.test", .options = {.headers = {"X: 1"}}}));
    QVERIFY(!mayNeedSignIn({.url = "https://h.test", .options = {.headers = {"authorization: 1"}}}));
    QVERIFY(!mayNeedSignIn({.command = {"a"}}));
}

void DefinitionTest::readsEachFormOfSnippet_data()
{
    QTest::addColumn<QString>("text");
    QTest::addColumn<QString>("name");
    QTest::newRow("mcpServers") << R"({"mcpServers":{"a":{"command":"x"}}})"
                                << "a";
    QTest::newRow("comments") << "\uFEFF{// c\r\n\"inputs\":[],\"servers\":{\"a\":{\"command\":\"x\",},}}"
                              << "a";
    QTest::newRow("context_servers") << R"("context_servers":{"a":{"command":{"path":"x"}}})"
                                     << "a";
    QTest::newRow("bare map") << R"({"url":{"command":"x"}})"
                              << "url";
    QTest::newRow("one member") << R"("servers":{"command":"x"}, // c)"
                                << "servers";
    QTest::newRow("one definition") << R"({"command":"x"})"
                                    << "";
}

void DefinitionTest::readsEachFormOfSnippet()
{
    QFETCH(QString, text);
    const auto servers = readSnippet(text);
    QCOMPARE(errorOf(servers), "");
    QCOMPARE(servers->size(), 1U);
    QTEST(servers->front().name, "name");
    QCOMPARE(servers->front().entry.value().command, QStringList{"x"});
}

void DefinitionTest::aBadSnippetSaysWhy()
{
    VERIFY_CONTAINS(errorOf(readSnippet("{\n\"a\" {}}")), "line 2");
    VERIFY_CONTAINS(errorOf(readSnippet("")), "no server");
    const auto servers = readSnippet(R"({"a":{"url":"https://h.test","headers":{"X":"${T}"}},
                                         "b":{"url":"https://h.test","headers":{"X":"${input:t}"}}})");
    QCOMPARE(errorOf(servers->at(0).entry), "");
    VERIFY_CONTAINS(errorOf(servers->at(1).entry), "${input:t}");
}

void DefinitionTest::everyClientsPlainFormReadsBackAsTheSameServer()
{
    const Entry local{.name = "a", .command = {"/a b/c", "d \"e\""}, .options = {.environment = {"K=v=w"}}};
    const Entry remote{.name = "a", .url = "https://h.test/mcp?k=1", .options = {.headers = {"X: y z"}}};
    const Entry older{.name = "a", .url = "https://h.test/sse"};
    for (const clients::Client& client : clients::clientTable()) {
        for (const Entry& entry : {local, remote, older}) {
            const auto back = entryFrom("a", plainFor(entry, client).value().definition, &client);
            QCOMPARE(errorOf(back), "");
            QCOMPARE(back->command, entry.command);
            QCOMPARE(back->url, entry.url);
            if (entry.kind() == Kind::Local)
                QCOMPARE(back->options.environment, entry.options.environment);
            if (!entry.options.headers.isEmpty())
                QCOMPARE(resolveHeaders(back->options).value().at(0).value, "y z");
        }
    }
}

} // namespace bk::test

#include "DefinitionTest.moc"
