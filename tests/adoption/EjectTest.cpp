// `eject`, after which every client's servers must work without Bridgekeeper's entries.
#include "tests/adoption/Machine.h"
#include "tests/support/MockServer.h"
#include "tests/support/Processes.h"

namespace bk::test {

class EjectTest : public QObject {
    Q_OBJECT
private slots:
    void usesAnEntrysNewerSettings();
    void keepsAByteOrderMarkThatStartsAnArgument();
    void keepsAByteOrderMarkThatStartsAName();
    void namesWhatItCannotExpress();
    void twelveServersWorkAfterImportAndAfterEject();
};

namespace {

const Suite<EjectTest> ejectSuite;

/// Starts the server as its client would. `bridge` stands in for a client's own HTTP transport.
McpClient& launch(Machine& machine, const QString& client, const Json& definition)
{
    if (!definition["command"]) {
        QStringList arguments{"bridge", definition[client == "windsurf" ? "serverUrl" : "url"].toText()};
        for (const auto& [name, value] : definition[client == "codex" ? "http_headers" : "headers"].members())
            arguments << "--header" << QString::fromStdString(name) + ": " + value.toText();
        return machine.client(arguments);
    }
    QStringList words;
    for (const auto& [name, value] : definition["env"].members())
        words += QString::fromStdString(name) + '=' + value.toText();
    words += definition["command"].toText();
    for (const Json& argument : definition["args"].elements())
        words += argument.toText();
    return *new McpClient(machine.startProgram("env", words));
}

/// Each local server must have its variable, and each remote one must send its header.
void checkEveryServer(Machine& machine, const MockServer& remote, int expected)
{
    int count = 0;
    for (const QString& id : configs.keys()) {
        for (const clients::Server& server : machine.config(id).servers()) {
            McpClient& client = launch(machine, id, server.definition);
            QVERIFY2(client.handshake(), qPrintable(id + ' ' + server.name));
            if (server.name.startsWith("local")) {
                QCOMPARE(textOf(use(client, "variable", "WHO")), server.name);
            } else {
                QCOMPARE(client.echo(id), id);
                QCOMPARE(QString(remote.callsOf("echo").back().headers.value("x-who")), server.name);
            }
            client.process().closeWriteChannel();
            QCOMPARE(outcomeOf(client.process()).code, 0);
            ++count;
        }
    }
    QCOMPARE(count, expected);
}

const QMap<QString, QByteArray> twelveServers{
    {"claude-desktop", R"({"mcpServers": {"local-1": {"command": "PROGRAM", "env": {"WHO": "local-1"}},
        "remote-2": {"command": "npx", "args": ["-y", "mcp-remote", "URL", "--header", "X-Who:${W}"],
                     "env": {"W": "remote-2"}}}})"},
    {"claude-code", R"({"numStartups": 3, "mcpServers": {
        "local-1": {"type": "stdio", "command": "PROGRAM", "args": [], "env": {"WHO": "local-1"}},
        "remote-4": {"type": "http", "url": "URL", "headers": {"X-Who": "remote-4"}}}})"},
    {"cursor", R"({"mcpServers": {"remote-5": {"url": "URL", "headers": {"X-Who": "remote-5"}}}})"},
    {"vscode", R"({"servers": { // mine
        "local 6": {"command": "sh", "args": ["-c", "exec 'PROGRAM'"], "env": {"WHO": "local 6"},},}})"},
    {"windsurf", R"({"mcpServers": {"remote-7": {"serverUrl": "URL", "headers": {"X-Who": "remote-7"}}}})"},
    {"zed", R"({"context_servers": {"local-8": {"command": "PROGRAM", "args": [], "env": {"WHO": "local-8"}}}})"},
    {"gemini", R"({"mcpServers": {"local-9": {"command": "PROGRAM", "env": {"WHO": "local-9"}, "trust": true}}})"},
    {"codex", "[mcp_servers.local-10]\ncommand = 'PROGRAM'\n[mcp_servers.local-10.env]\nWHO = 'local-10'\n\n"
              "[mcp_servers.remote-11]\nurl = 'URL'\nhttp_headers = { X-Who = 'remote-11' }\n"},
    {"cline", R"({"mcpServers": {"remote-12": {"type": "streamableHttp", "url": "URL", "autoApprove": ["echo"],
                                               "headers": {"X-Who": "remote-12"}}}})"}};

} // namespace

void EjectTest::usesAnEntrysNewerSettings()
{
    Machine m;
    m.put("cursor", notesConfig);
    QCOMPARE(m.import("cursor").code, 0);
    QCOMPARE(m.run({"set", "notes", "--env", "KEY=newer", "--cwd", "/srv"}).code, 0);
    QCOMPARE(m.run({"eject"}).code, 0);
    const Json plain = m.config("cursor").definition("notes");
    QCOMPARE(plain["env"]["KEY"].toText(), "newer");
    QCOMPARE(plain["args"].elements().at(2).toText(), "/srv");
    QCOMPARE(plain["timeout"].bytes(), "5");
}

void EjectTest::keepsAByteOrderMarkThatStartsAnArgument()
{
    Machine m;
    const QByteArray config = "{\"mcpServers\": {\"table\": {\"command\": \"/bin/echo\", \"args\": [\"\uFEFFid\"]}}}";
    m.put("cursor", config);
    QCOMPARE(m.import("cursor").code, 0);
    QCOMPARE(m.run({"eject"}).code, 0);
    QCOMPARE(m.config("cursor").text(), config);
}

void EjectTest::keepsAByteOrderMarkThatStartsAName()
{
    Machine m;
    const QByteArray config =
        "{\"mcpServers\": {\"\uFEFFt\": {\"command\": \"/bin/cat\", \"env\": {\"\uFEFFK\": \"v\"}}}}";
    m.put("cursor", config);
    QCOMPARE(m.import("cursor").code, 0);
    QVERIFY(m.read(settingsPath).contains("\uFEFFK=v"));
    QCOMPARE(m.run({"eject"}).code, 0);
    QCOMPARE(m.config("cursor").text(), config);
}

void EjectTest::namesWhatItCannotExpress()
{
    Machine m;
    m.put("zed", "not JSON, and nothing of ours");
    QCOMPARE(m.run({"add", "downloads", "--manifest", "aria2", "--env", "ARIA2_SECRET=s"}).err, "");
    QCOMPARE(m.run({"install", "downloads", "--client", "cursor"}).code, 0);
    const Outcome ejected = m.run({"eject"});
    QCOMPARE(ejected.code, 0);
    VERIFY_CONTAINS(ejected.out, "\"downloads\" was removed: it is an adapter");
    QVERIFY(m.config("cursor").servers().empty());
}

void EjectTest::twelveServersWorkAfterImportAndAfterEject()
{
    const MockServer remote;
    Machine m;
    // Stands in for mcp-remote, whose URL and --header mean the same to `bridge`.
    writeScript(m, "bin/npx",
                "#!/bin/sh\nshift 2\nexec '" + builtProgram("bridgekeeper").toUtf8() + "' bridge \"$@\"\n");
    m.environment.insert("PATH", m.pathOf("bin") + ":/usr/bin:/bin");
    for (const QString& id : configs.keys()) {
        m.put(id, twelveServers.value(id).replace("URL", remote.url().toUtf8()).replace("PROGRAM", SCRIPTED_SERVER));
        QCOMPARE(m.import(id).err, "");
        QCOMPARE(m.text(id).count("\"connect\""), std::ssize(m.config(id).servers()));
    }
    QCOMPARE(m.entries().size(), 11);
    checkEveryServer(m, remote, 12);

    QCOMPARE(m.run({"add", "remote-x", remote.url(), "--header", "X-Who: remote-x"}).code, 0);
    QCOMPARE(m.run({"add", "local-x", "--env", "WHO=local-x", "--cwd", "/", "--", scriptedServer()}).code, 0);
    for (const QString& id : configs.keys()) {
        for (const char* entry : {"remote-x", "local-x"})
            QCOMPARE(m.run({"install", entry, "--client", id}).code, 0);
    }
    const QString autostart = ".config/autostart/bridgekeeper.desktop";
    m.write(autostart, "[Desktop Entry]\n");
    const qint64 supervisor = m.status().supervisorPid;

    const Outcome ejected = m.run({"eject"});
    QCOMPARE(ejected.err, "");
    QCOMPARE(ejected.code, 0);
    QVERIFY(goesAway(supervisor));
    QVERIFY(!QFile::exists(m.pathOf(autostart)));
    for (const QString& id : configs.keys())
        QVERIFY2(!m.text(id).contains("\"connect\""), m.text(id));
    checkEveryServer(m, remote, 12 + 2 * 9);
}

} // namespace bk::test

#include "EjectTest.moc"
