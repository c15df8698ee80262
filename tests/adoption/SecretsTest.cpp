// What counts as a secret, and that none reaches a plan, a log or a client's config.
#include "base/platform/Log.h"
#include "base/secrets/Detection.h"
#include "manage/adoption/Description.h"
#include "manage/adoption/Plain.h"
#include "tests/adoption/Machine.h"

namespace bk::test {

class SecretsTest : public QObject {
    Q_OBJECT
private slots:
    void plainValuesAreShown();
    void secretArgumentsAreMasked();
    void eachFormOfASecretIsMasked();
    void ejectRefersToAVariableInTheClientsSyntax();
    void ejectLeavesAHeaderFilesValuesOut();
};

void SecretsTest::plainValuesAreShown()
{
    for (const char* value :
         {"@playwright/mcp@latest", "@upstash/context7-mcp", "mcp-server-git", "ghcr.io/github/github-mcp-server",
          "/tmp/run-Ab3dE9/My Notes", "C:\\Users\\me", "db.example.com:5432", "127.0.0.1", "8080", "production",
          "https://h.test/v1/mcp", "chrome-devtools-mcp@0.4.1"}) {
        QCOMPARE(secrets::partsOf("SETTING", value), QStringList());
        QCOMPARE(secrets::partsOfArgument({"npx", "-y", value}, 2), QStringList());
    }
    QCOMPARE(secrets::partsOf("MAX_TOKENS", "100000"), QStringList());
    QCOMPARE(secrets::partsOf("TOKEN_FILE", "/run/token"), QStringList());
}

void SecretsTest::secretArgumentsAreMasked()
{
    const QList<std::pair<QStringList, QString>> cases{
        {{"--password=swordfish"}, "--password=***"},
        {{"--token", "swordfish", "--port", "80"}, "--token *** --port 80"},
        {{"-e", "API_KEY=swordfish"}, "-e API_KEY=***"},
        {{"postgres://me:sword@h/db"}, "postgres://***@h/db"},
        {{"https://h.test/s/NjQ3YjU0ZTktOGI0ZC00/mcp"}, "https://h.test/s/***/mcp"},
        {{"--header", "Authorization: Bearer swordfish"}, "--header Authorization: ***"},
        {{"{\"apiKey\":\"swordfish\"}"}, "{\"apiKey\":\"***\"}"},
        {{"-c", "run --token swordfish"}, "-c run --token ***"},
        {{"3f2b8c1e-9d4a-4b7f-a1c3-5e6d7f8a9b0c"}, "***"}};
    for (const auto& [arguments, shown] : cases)
        QCOMPARE(adoption::describe({.command = QStringList{"s"} + arguments}), "s " + shown);
}

void SecretsTest::eachFormOfASecretIsMasked()
{
    const Entry entry{.command = {"s", "postgres://me:p%40ssw0rd@h/db"},
                      .options = {.environment = {"PEM=-----BEGIN KEY-----\nMIIEvQIBADAN\n-----END KEY-----",
                                                  "PASSWORD=say \"frïend\"", "DATA=/srv/notes"}}};
    entry.hideSecrets();
    QCOMPARE(log::masked("line MIIEvQIBADAN of /srv/notes"), "line *** of /srv/notes");
    QCOMPARE(log::masked("{\"p\":\"say \\\"fr\\u00efend\\\"\"}"), "{\"p\":\"***\"}");
    QCOMPARE(log::masked("tried p@ssw0rd"), "tried ***");
    QCOMPARE(log::masked("Basic " + QByteArray("me:p@ssw0rd").toBase64()), "Basic ***");
    QCOMPARE(log::excerpt("is MIIEvQIBADAN and more", 8), "is *** a…");
}

void SecretsTest::ejectRefersToAVariableInTheClientsSyntax()
{
    const Entry entry{.url = "https://h.test",
                      .options = {.headers = {"Authorization: Bearer ${DOCS}"}, .environment = {"DOCS=swordfish"}}};
    const QMap<QString, QString> references{{"claude-code", "Bearer ${DOCS}"},
                                            {"cursor", "Bearer ${env:DOCS}"},
                                            {"codex", "\"bearer_token_env_var\":\"DOCS\""}};
    for (const clients::Client& client : clients::clientTable()) {
        const adoption::Plain plain = adoption::plainFor(entry, client).value();
        const QString written = plain.definition.bytes();
        QVERIFY2(!written.contains("swordfish"), client.id);
        VERIFY_CONTAINS(written, references.value(client.id, "DOCS"));
        VERIFY_CONTAINS(plain.differences.join(' '), "DOCS");
    }
}

void SecretsTest::ejectLeavesAHeaderFilesValuesOut()
{
    Machine m;
    m.write("headers", "# mine\nX-Key: swordfish\n");
    QCOMPARE(m.run({"add", "docs", "https://h.test", "--header-file", m.pathOf("headers")}).code, 0);
    QCOMPARE(m.run({"disable", "docs"}).code, 0);
    QCOMPARE(m.run({"install", "docs", "--client", "cursor"}).code, 0);
    VERIFY_CONTAINS(m.run({"eject"}).out, "the header X-Key");
    QCOMPARE(m.config("cursor").definition("docs")["headers"]["X-Key"].toText(), "FILL_IN");
}

const Suite<SecretsTest> secretsSuite;

} // namespace bk::test

#include "SecretsTest.moc"
