#include "manage/clients/Launch.h"
#include "tests/clients/RandomToml.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class ConfigTest : public QObject {
    Q_OBJECT
private slots:
    void listsJsonServersWithTheirTextAndLine();
    void readsEverySpellingOfATomlServerAlike();
    void addsATomlSectionWithTheFilesLineEnds();
    void replacesATomlServerWhoseSubTableStandsApart();
    void namesTheLineOfBadTomlWithoutQuotingIt();
    void refusesTomlThatNestsWithoutEnd();
    void damagedTomlIsReadOrRefusedWithALine();
    void keepsExtraKeysAndRecognisesClinesNestedForm();
    void aTomlServerCanBeReplacedAndGivenBack();
    void anyTomlServerCanGainAFieldOrBeRemoved();
};

using namespace clients;

namespace {

Result<Config> configOf(const char* client, const QByteArray& text)
{
    return Config::parse(*findClient(client).value(), text);
}

} // namespace

void ConfigTest::listsJsonServersWithTheirTextAndLine()
{
    const auto servers =
        configOf("vscode", "{\"servers\": {\"a\": 1,\n\"b\": {/* why */ \"url\": \"x\",},\n\"a\": {},}}")
            .value()
            .servers();
    QCOMPARE(servers.size(), 2U);
    QCOMPARE(servers[0].definition["url"].toText(), "x");
    QCOMPARE(servers[0].source, "{/* why */ \"url\": \"x\",}");
    QCOMPARE(servers[0].line, 2);
    QCOMPARE(servers[1].source, "{}");
}

void ConfigTest::readsEverySpellingOfATomlServerAlike()
{
    for (const QByteArray text :
         {"[mcp_servers.\"a b\"]\ncommand = 'x'\nenv = { K = 1.5 }",
          "[mcp_servers.'a b'.env]\r\nK = 1.5\r\n[mcp_servers.\"a\\u0020b\"]\r\ncommand = \"x\"",
          "\xEF\xBB\xBF[mcp_servers]\n\t'a b' = { command = '''x''', env.K = 1.5 }",
          "mcp_servers.'a b'.command = 'x'\nmcp_servers . 'a b' . env.K = 1.5 # why",
          "mcp_servers = { 'a b' = { command = 'x', env = { K = 1.5 } } }"}) {
        const auto servers = configOf("codex", text).value().servers();
        QCOMPARE(servers.size(), 1U);
        QCOMPARE(servers[0].name, "a b");
        QCOMPARE(servers[0].definition.bytes(), R"({"command":"x","env":{"K":1.5}})");
    }
}

void ConfigTest::addsATomlSectionWithTheFilesLineEnds()
{
    const Json server = R"({"command": "a\/\"b\u007f", "x": null, "env": {"K.1": "\ud83d\ude00"}})"_json;
    QCOMPARE(configOf("codex", "a = 1 # mine\r\n").value().with("<b> c", server).value().text(),
             "a = 1 # mine\r\n\r\n[mcp_servers.\"<b> c\"]\r\ncommand = \"a/\\\"b\\u007F\"\r\n"
             "env = { \"K.1\" = \"😀\" }\r\n");
}

void ConfigTest::replacesATomlServerWhoseSubTableStandsApart()
{
    const Config config =
        configOf("codex", "[mcp_servers.a]\nurl = 'x'\n\n# mine\n[tui]\nb = 1\n\n[mcp_servers.a.env]\nK = 'v'\n")
            .value();
    const Config replaced = config.with("a", R"({"command": "y"})"_json).value();
    QCOMPARE(replaced.text(), "[mcp_servers.a]\ncommand = \"y\"\n\n# mine\n[tui]\nb = 1\n");
    QVERIFY(replaced.withSource("a", config.servers()[0].source).value().definition("a") == config.definition("a"));
}

void ConfigTest::namesTheLineOfBadTomlWithoutQuotingIt()
{
    const QString error = errorOf(configOf("codex", "a = 1\ntoken = 12hunter2\n"));
    VERIFY_CONTAINS(error, "line 2");
    QVERIFY(!error.contains("hunter") && !error.contains("12h"));
    VERIFY_CONTAINS(errorOf(configOf("codex", "[a]\n[a]\n")),
                    "line 2: this is not valid TOML (a key is defined twice)");
    VERIFY_CONTAINS(errorOf(configOf("codex", "\n[[mcp_servers]]\n").value().with("a", "{}"_json)),
                    "line 2: \"mcp_servers\" must be a table");
}

void ConfigTest::refusesTomlThatNestsWithoutEnd()
{
    for (const QByteArray& text :
         QByteArrayList{QByteArray("a.").repeated(200'000) + "a = 1", "a = " + QByteArray(200'000, '[')})
        VERIFY_CONTAINS(errorOf(configOf("codex", text)), "line 1: it nests deeper than 100 levels");
}

void ConfigTest::damagedTomlIsReadOrRefusedWithALine()
{
    QVERIFY(rc::check([] {
        QByteArray text = RandomToml().document() + ' ';
        text.replace(RandomConfig::below(static_cast<int>(text.size())), RandomConfig::below(4),
                     RandomConfig::oneOf({"", "[", "]", "{", "}", "=", ".", "'", "\"", "\\", "\n"}));
        RC_LOG() << text.toStdString();
        const auto servers = configOf("codex", text).transform(&Config::servers);
        RC_ASSERT(errorOf(servers).contains("line ") != servers.has_value());
    }));
}

void ConfigTest::keepsExtraKeysAndRecognisesClinesNestedForm()
{
    const Launch launch{"/bin/bridgekeeper", "docs", "/own"};
    const Json kept = R"({"type":"sse","timeout":60,"env":{"A":"b"}})"_json;
    const Json definition = launch.definitionFor(*findClient("cline").value(), kept).value();
    QCOMPARE(definition.bytes(), R"({"type":"stdio","command":"/bin/bridgekeeper","args":["connect","docs"],)"
                                 R"("env":{"A":"b","BRIDGEKEEPER_HOME":"/own"},"timeout":60})");
    QVERIFY(Launch::read(definition) == launch);
    QVERIFY(Launch::read(Json::object({{"transport", definition}})) == launch);
}

void ConfigTest::aTomlServerCanBeReplacedAndGivenBack()
{
    QVERIFY(rc::check([] {
        const QByteArray text = RandomToml().document();
        RC_LOG() << text.toStdString();
        const Json ours = R"({"args":["connect"],"command":"b","env":{"H":"/"}})"_json;
        const Config original = configOf("codex", text).value();
        Config config = original;
        for (const Server& server : original.servers()) {
            config = config.with(server.name, ours).value();
            RC_ASSERT(config.definition(server.name).bytes() == ours.bytes());
        }
        for (const Server& server : original.servers())
            config = config.withSource(server.name, server.source).value();
        RC_ASSERT(config.text().toStdString() == text.toStdString());
    }));
}

void ConfigTest::anyTomlServerCanGainAFieldOrBeRemoved()
{
    QVERIFY(rc::check([] {
        const QByteArray text = RandomToml().document();
        RC_LOG() << text.toStdString();
        const Config config = configOf("codex", text).value();
        for (const Server& server : config.servers()) {
            const Config grown = config.withField(server.name, {"env", "H"}, Json::string("/")).value();
            RC_ASSERT(grown.definition(server.name)["env"]["H"].toString() == "/");
            RC_ASSERT(grown.withField(server.name, {"env", "H"}, {}).value().text() == text);
            RC_ASSERT(config.without(server.name).value().servers().size() == config.servers().size() - 1);
        }
    }));
}

const Suite<ConfigTest> configSuite;

} // namespace bk::test

#include "ConfigTest.moc"
