// Which clients get pages, and of what size.
#include "base/protocol/Revision.h"
#include "tests/guard/GuardFixture.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class ProfileTest : public QObject {
    Q_OBJECT
private slots:
    void findsAClientByItsName();
    void aScriptGetsResultsAndSchemasWhole();
    void aPageFitsTheClientAndTheKindOfEntry();
    void aPageStaysUnderTheClientsLineLimit();
    void aStatelessClientIsKnownByEachRequest();
    void flagsBeatTheName();
};

namespace {

Json clientNamed(const char* name)
{
    return Json::object({{"clientInfo", Json::object({{"name", Json::string(name)}})}});
}

/// A guard with no budget of its own, after the handshake of the named client.
struct DefaultGuard : GuardFixture {
    explicit DefaultGuard(const char* client)
    {
        policy.maxResultBytes.reset();
        exchange(Method::Initialize, clientNamed(client), "{}"_json);
    }

    bool pages() { return cursorOf(call(resultOf({papers(900)}))).isString(); }
};

} // namespace

void ProfileTest::findsAClientByItsName()
{
    const std::map<QString, std::string> ids{{"claude-ai", "claude-desktop"},
                                             {"local-agent-mode-docs", "claude-desktop"},
                                             {"Visual Studio Code", "vscode"},
                                             {"Visual Studio Code - Insiders", "vscode"},
                                             {"@cline/core", "cline"},
                                             {"ROO CODE", "roo"},
                                             {"JetBrains-IU/copilot-intellij", "jetbrains"},
                                             {"JetBrains-script", "none"},
                                             {"claude-ai-script", "none"},
                                             {"mcp-test-client", "none"},
                                             {"rmcp", "none"},
                                             {"", "none"}};
    for (const auto& [name, id] : ids)
        QCOMPARE(std::string(profileOfClient(name).id), id);
}

void ProfileTest::aScriptGetsResultsAndSchemasWhole()
{
    const Json list = R"({"tools":[{"name":"a","outputSchema":{"type":"object"}}],"nextCursor":"2"})"_json;
    const Json result = resultOf({papers(9000)});
    for (const char* client : {"my-script", "codex-mcp-client", "bridgekeeper"}) {
        DefaultGuard f(client);
        QCOMPARE(f.exchange(Method::ListTools, {}, list).result(), list);
        QCOMPARE(f.call(result).result(), result);
        QCOMPARE(f.call(result, "docs_read_more").result(), result);
    }
}

void ProfileTest::aPageFitsTheClientAndTheKindOfEntry()
{
    const QByteArray text = QByteArray("a line of the text that is paged\n").repeated(4000);
    for (const auto& [client, isAdapter, budget] : {std::tuple{"claude-ai", false, 40'000},
                                                    {"claude-ai", true, 12'000},
                                                    {"Cline", false, 8000},
                                                    {"Cline", true, 8000}}) {
        DefaultGuard f(client);
        f.policy.kind = isAdapter ? Kind::Adapter : Kind::Bridge;
        const std::vector<Message> replies = f.follow(f.call(resultOf({text})));
        QCOMPARE(joined(replies), text);
        QCOMPARE_GT(replies.front().json().size(), budget * 3 / 4);
        for (const Message& reply : replies)
            QCOMPARE_LT(reply.json().size(), budget);
    }
}

void ProfileTest::aPageStaysUnderTheClientsLineLimit()
{
    const QByteArray lines = QByteArray("7\n").repeated(30'000);
    const QByteArray tallRecords =
        '[' + QByteArrayList(300, "[\n" + QByteArray("1,\n").repeated(99) + "1]").join(',') + ']';
    DefaultGuard f("opencode");
    QCOMPARE(joined(f.follow(f.call(resultOf({lines})))), lines);
    QCOMPARE(joined(f.follow(f.call(resultOf({tallRecords})))).count('1'), 30'000);
    for (const Message& reply : std::span(f.toClient).subspan(1))
        QCOMPARE_LT(summaryOf(reply).count('\n') + pageOf(reply).count('\n'), 1990);
}

void ProfileTest::aStatelessClientIsKnownByEachRequest()
{
    DefaultGuard f("");
    const auto paramsFrom = [](const char* client) {
        return R"({"name":"search"})"_json.with("_meta", revision::metaFor(clientNamed(client)));
    };
    const Json result = resultOf({papers(900)});
    QVERIFY(cursorOf(f.exchange(Method::CallTool, paramsFrom("claude-code"), result)));
    QCOMPARE(f.exchange(Method::CallTool, paramsFrom("codex-mcp-client"), result).result(), result);
    const Message list = f.exchange(Method::ListTools, paramsFrom("claude-code"), R"({"tools":[]})"_json);
    QCOMPARE(list.result()["tools"].elements().at(0)["name"].toText(), "docs_read_more");
}

void ProfileTest::flagsBeatTheName()
{
    DefaultGuard script("my-script");
    script.policy.profile = &profileWithId("zed");
    QVERIFY(script.pages());
    script.policy.maxResultBytes = 0;
    QVERIFY(!script.pages());

    DefaultGuard claude("claude-ai");
    claude.policy.profile = &profileWithId("none");
    QVERIFY(!claude.pages());
    claude.policy.maxResultBytes = 5000;
    QVERIFY(claude.pages());
}

const Suite<ProfileTest> profileSuite;

} // namespace bk::test

#include "ProfileTest.moc"
