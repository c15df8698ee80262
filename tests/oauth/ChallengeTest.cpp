#include "transport/oauth/Challenge.h"

#include "tests/support/Suite.h"
#include "transport/oauth/Form.h"
#include "transport/oauth/Resource.h"

#include <QTest>

namespace bk::test {

class ChallengeTest : public QObject {
    Q_OBJECT
private slots:
    void readsOnlyTheBearerSchemesParameters();
    void knowsWhenASignInCannotHelp();
    void aFormSurvivesItsEncoding();
    void aRemoteServerCannotNameAPlainEndpoint();
};

using auth::Challenge;

void ChallengeTest::readsOnlyTheBearerSchemesParameters()
{
    const auto challenge = Challenge::from(401, R"(Basic scope="no", bearer realm="a \"b\", scope=c", Scope = "x  y",)"
                                                R"(resource_metadata=https://a.example/m, DPoP scope="no")")
                               .value_or(Challenge());
    QCOMPARE(challenge.scopes, (QStringList{"x", "y"}));
    QCOMPARE(challenge.resourceMetadata, "https://a.example/m");
}

void ChallengeTest::knowsWhenASignInCannotHelp()
{
    QVERIFY(Challenge::from(401, ""));
    QVERIFY(Challenge::from(403, R"(Bearer error="insufficient_scope")"));
    QVERIFY(!Challenge::from(401, R"(Basic realm="Bearer")"));
    QVERIFY(!Challenge::from(403, "Bearer"));
    QVERIFY(!Challenge::from(400, "Bearer"));
}

void ChallengeTest::aFormSurvivesItsEncoding()
{
    const auth::Form form{{"code", "a+b c&d=é%41"}, {"x y", "="}};
    QCOMPARE(auth::decodeForm(auth::encodeForm(form)), form);
    QCOMPARE(auth::decodeForm("a=b+c").value("a"), "b c");
}

void ChallengeTest::aRemoteServerCannotNameAPlainEndpoint()
{
    const auth::Resource remote{.endpoint = Endpoint(QUrl("https://mcp.example/mcp"))};
    QVERIFY(remote.trusted("https://login.example/token", "endpoint"));
    for (const char* url :
         {"http://login.example/", "http://127.0.0.1/", "file:///a", "https://a:b@login.example/", ""})
        QVERIFY2(!remote.trusted(url, "endpoint"), url);
}

const Suite<ChallengeTest> challengeSuite;

} // namespace bk::test

#include "ChallengeTest.moc"
