#include "transport/adapter/Manifest.h"

#include "base/platform/Log.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <QDir>
#include <QTest>

namespace bk::test {

class ManifestTest : public QObject {
    Q_OBJECT
private slots:
    void shippedManifestsSatisfyTheEditorsSchemaAndLoad();
    void argumentsKeepTheirBytes();
    void anAbsentArgumentNeverShiftsALaterOne();
    void variablesExpandInTheManifestAloneAndBecomeSecrets();
    void aBadArgumentIsNamed();
    void aUriBecomesTypedArguments();
    void aMistakeIsRefusedWithItsPlace_data();
    void aMistakeIsRefusedWithItsPlace();
    void aFileAsEditorsSaveItReadsLikeACleanOne();
    void aFileOverTheLimitIsRefused();
    void onlyAPathIsMadeAbsolute();
};

namespace {

const QByteArray sampleManifest = R"({
  "name": "café",
  "url": "http://127.0.0.1:1/rpc",
  "tools": [{
    "name": "get",
    "description": "Reads \"é\\\" , twice",
    "inputSchema": {"type": "object", "properties": {"a": {}, "b": {"type": "integer"}, "c": {"type": "boolean"}}},
    "method": "m",
    "params": {"x": {"$arg": "a"}, "y": 1.50}
  }],
  "resources": [{"name": "r", "uriTemplate": "s://{a}/{b}.{c}", "tool": "get"}]
})";

QByteArray sampleWith(const char* part, const char* replacement)
{
    return QByteArray(sampleManifest).replace(part, replacement);
}

QString paramsFor(const char* params, const Json& arguments, const QProcessEnvironment& environment = {})
{
    const auto call = parseManifest(sampleWith(R"({"x": {"$arg": "a"}, "y": 1.50})", params), environment)
                          .and_then([&](const Manifest& manifest) { return manifest.tools[0].callFor(arguments); });
    return call ? QString(call->params.bytes()) : call.error();
}

} // namespace

void ManifestTest::shippedManifestsSatisfyTheEditorsSchemaAndLoad()
{
    QProcessEnvironment environment;
    environment.insert("CONCAT_API_TOKEN", "0123456789");
    QCOMPARE(shippedManifests(), QStringList({"aria2", "concat", "concat-socket"}));
    // Loading checks a manifest against that schema first.
    for (const QString& name : shippedManifests())
        QCOMPARE(errorOf(loadManifest(name, environment)), "");
    QCOMPARE(loadManifest("concat-socket", environment)->login->params.bytes(), R"({"token":"0123456789"})");
    QVERIFY(loadManifest("concat", {})->tool("concat_project_summary")->isReadOnly);
    QVERIFY(!loadManifest("aria2", {})->tool("aria2_add_uri")->isReadOnly);
}

void ManifestTest::argumentsKeepTheirBytes()
{
    QCOMPARE(paramsFor(R"({"x": [{"$arg": "a"}], "y": {"$arg": "b"}, "z": 1.50})",
                       R"({"a": {"$arg":"\u0062"}, "b": 123456789012345678901234567890})"_json),
             R"({"x":[{"$arg":"\u0062"}],"y":123456789012345678901234567890,"z":1.50})");
}

void ManifestTest::anAbsentArgumentNeverShiftsALaterOne()
{
    const char* params = R"([{"$arg": "a"}, {"$arg": "b"}, {"$arg": "c"}])";
    QCOMPARE(paramsFor(params, R"({"b": 2})"_json), "[null,2]");
    QCOMPARE(paramsFor(params, R"({"a": null})"_json), "[null]");
    QCOMPARE(paramsFor(params, {}), "[]");
    QCOMPARE(paramsFor(R"({"x": {"$arg": "a"}})", {}), "{}");
}

void ManifestTest::variablesExpandInTheManifestAloneAndBecomeSecrets()
{
    QProcessEnvironment environment;
    environment.insert("KEY", R"(open"sesame)");
    QCOMPARE(paramsFor(R"(["k:${KEY}", "${NONE:-d}", {"$arg": "a"}])", R"({"a": "${KEY}"})"_json, environment),
             R"(["k:open\"sesame","d","${KEY}"])");
    QVERIFY(!log::masked(R"(bad open"sesame)").contains("sesame"));
    QVERIFY(parseManifest(sampleWith("twice", "${KEY}"), environment)->tools[0].definition.bytes().contains("${KEY}"));
}

void ManifestTest::aBadArgumentIsNamed()
{
    QCOMPARE(paramsFor("[]", R"({"b": "2"})"_json), "Invalid arguments: b: must be of type integer");
    QCOMPARE(paramsFor("[]", "[]"_json), "Invalid arguments: must be a JSON object");
}

void ManifestTest::aUriBecomesTypedArguments()
{
    const auto argumentsFor = parseManifest(sampleManifest, {})->resources[0].argumentsFor;
    QCOMPARE(argumentsFor("s://%C3%A9%2F+/12.true")->bytes(), R"({"a":"é/+","b":12,"c":true})");
    QCOMPARE(argumentsFor("s://7/x.y")->bytes(), R"({"a":"7","b":"x","c":"y"})");
    QVERIFY(!argumentsFor("s://a/b/1.true"));
    QVERIFY(!argumentsFor("s://a/1-true"));
}

void ManifestTest::aMistakeIsRefusedWithItsPlace_data()
{
    QTest::addColumn<QByteArray>("text");
    const auto refused = [](const char* error, const QByteArray& text) { QTest::newRow(error) << text; };
    refused("the file is empty", " \r\n");
    refused("the file must hold a JSON object", "[]");
    refused("line 8: ", sampleWith(R"("m",)", "m,"));
    refused("url: the URL is relative", sampleWith("http://127.0.0.1:1", ""));
    refused("url: the URL, from U, is relative", sampleWith("http://127.0.0.1:1/rpc", "${U:-tcp://host}"));
    refused("url: the variable U is not set", sampleWith("rpc", "${U}"));
    refused("url: is required", sampleWith(R"("url")", R"("description")"));
    refused("tools[0].parms: is unknown; expected: ", sampleWith(R"("params")", R"("parms")"));
    refused("tools[0].name: must match", sampleWith(R"("name": "get")", R"("name": "a.b")"));
    refused("tools[1].name: an earlier", sampleWith(R"("tools": [)", R"("tools": [{"name":"get","method":"m"},)"));
    refused("tools[0].params.x.$arg: 'z' is not", sampleWith(R"("$arg": "a")", R"("$arg": "z")"));
    refused("tools[0].params.x: write", sampleWith(R"("$arg": "a")", R"("$arg": "a", "b": 1)"));
    refused("tools[0].inputSchema.properties.a.maxLenght: ", sampleWith("{},", R"({"maxLenght": 1},)"));
    refused("resources[0].tool: no tool", sampleWith(R"("tool": "get")", R"("tool": "got")"));
    refused("resources[0].uriTemplate: 'd' is not", sampleWith("{c}", "{d}"));
    refused("resources[0].uriTemplate: write", sampleWith("{c}", "{?c}"));
    refused("resources[0].uriTemplate: it lacks {d}", sampleWith(R"("object",)", R"("object", "required": ["d"],)"));
    refused("login: only", sampleWith(R"("url")", R"("login": {"method": "m"}, "url")"));
    refused("headers.K: the value", sampleWith(R"("url")", R"("headers": {"K": "a\nb"}, "url")"));
}

void ManifestTest::aMistakeIsRefusedWithItsPlace()
{
    QFETCH(const QByteArray, text);
    const ScratchHome home;
    putFile(home.path("m.json"), text);
    VERIFY_CONTAINS(errorOf(loadManifest(home.path("m.json"), {})), home.path("m.json: ") + QTest::currentDataTag());
}

void ManifestTest::aFileAsEditorsSaveItReadsLikeACleanOne()
{
    const ScratchHome home;
    const QString path = home.path("mes données/un café.json");
    putFile(path, "\xEF\xBB\xBF" + sampleWith("\n", "\r\n\t"));
    const auto saved = loadManifest(path, {});
    QCOMPARE(errorOf(saved), "");
    QCOMPARE(saved->name, "café");
    QCOMPARE(saved->tools[0].definition["description"].toText(), R"(Reads "é\" , twice)");
    QCOMPARE(saved->tools[0].definition.bytes(), parseManifest(sampleManifest, {})->tools[0].definition.bytes());
}

void ManifestTest::aFileOverTheLimitIsRefused()
{
    const ScratchHome home;
    putFile(home.path("m.json"), sampleManifest.leftJustified(Manifest::maxFile));
    QCOMPARE(errorOf(loadManifest(home.path("m.json"), {})), "");
    putFile(home.path("m.json"), sampleManifest.leftJustified(Manifest::maxFile + 1));
    VERIFY_CONTAINS(errorOf(loadManifest(home.path("m.json"), {})), "m.json");
}

void ManifestTest::onlyAPathIsMadeAbsolute()
{
    QCOMPARE(storedManifestSource("aria2"), "aria2");
    QCOMPARE(storedManifestSource("./aria2"), QDir::current().filePath("aria2"));
}

const Suite<ManifestTest> manifestSuite;

} // namespace bk::test

#include "ManifestTest.moc"
