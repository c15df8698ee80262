#include "transport/adapter/OpenRpc.h"

#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"
#include "transport/adapter/Manifest.h"

#include <QTest>

namespace bk::test {

class OpenRpcTest : public QObject {
    Q_OBJECT
private slots:
    void paramsGoByNameUnlessTheMethodSaysByPosition();
    void referencedSchemasAreChecked();
    void toolNamesAreValidAndUniqueAndNoneIsReadOnly();
    void whatCannotBeCheckedIsLeftOutAndReported();
    void theUrlComesFromTheFlagOrTheFirstServer();
    void aFaultyDocumentIsRefusedWithItsPlace();
};

namespace {

const QByteArray petShop = R"({
  "openrpc": "1.3.2",
  "info": {"title": "Pets"},
  "servers": [{"url": "http://localhost:${port}/rpc", "variables": {"port": {"default": "81"}}}],
  "methods": [
    {"name": "pet.get", "params": [{"$ref": "#/components/contentDescriptors/Id"}]},
    {"name": "pet/get", "paramStructure": "by-position", "params": [
      {"name": "pet", "schema": {"$ref": "#/components/schemas/Pet"}}, {"$ref": "#/components/contentDescriptors/Id"}]}
  ],
  "components": {
    "contentDescriptors": {"Id": {"name": "id", "required": true, "schema": {"type": "integer", "format": "int64"}}},
    "schemas": {"Pet": {"type": "object", "properties": {"mother": {"$ref": "#/components/schemas/Pet"}}}}
  }
})";

Manifest petManifest(const QString& url = {})
{
    return parseManifest(draftManifest(petShop, url).value().text, {}).value();
}

QString petShopErrorWith(const char* part, const char* replacement)
{
    return errorOf(draftManifest(QByteArray(petShop).replace(part, replacement), {}));
}

} // namespace

void OpenRpcTest::paramsGoByNameUnlessTheMethodSaysByPosition()
{
    const auto tools = petManifest().tools;
    QCOMPARE(tools[0].callFor(R"({"id":7})"_json)->params.bytes(), R"({"id":7})");
    QCOMPARE(tools[1].callFor(R"({"id":7,"pet":{}})"_json)->params.bytes(), "[{},7]");
    QCOMPARE(tools[1].callFor(R"({"id":7})"_json)->method, "pet/get");
}

void OpenRpcTest::referencedSchemasAreChecked()
{
    const auto callFor = petManifest().tools[1].callFor;
    VERIFY_CONTAINS(errorOf(callFor({})), "id: is required");
    VERIFY_CONTAINS(errorOf(callFor(R"({"id":1,"pet":{"mother":{"mother":1}}})"_json)), "pet.mother.mother: must be");
}

void OpenRpcTest::toolNamesAreValidAndUniqueAndNoneIsReadOnly()
{
    const auto tools = petManifest().tools;
    QCOMPARE(tools[0].name, "pet_get");
    QCOMPARE(tools[1].name, "pet_get_2");
    QVERIFY(std::ranges::none_of(tools, &ManifestTool::isReadOnly));
    QCOMPARE(petShopErrorWith("\"pet", ('"' + QByteArray(70, 'p')).constData()), "");
}

void OpenRpcTest::whatCannotBeCheckedIsLeftOutAndReported()
{
    QCOMPARE(draftManifest(petShop, {})->omissions, QStringList{R"(format: "int64")"});
}

void OpenRpcTest::theUrlComesFromTheFlagOrTheFirstServer()
{
    QCOMPARE(petManifest().url, QUrl("http://localhost:81/rpc"));
    QCOMPARE(petManifest("tcp://localhost:82").url, QUrl("tcp://localhost:82"));
    QVERIFY(draftManifest(petShop, "${PETS_URL}")->text.contains(R"("url": "${PETS_URL}")"));
    VERIFY_CONTAINS(petShopErrorWith("http://localhost:${port}", ""), "pass --url");
    VERIFY_CONTAINS(petShopErrorWith("/rpc", "/${HOME}"), "pass --url");
}

void OpenRpcTest::aFaultyDocumentIsRefusedWithItsPlace()
{
    VERIFY_CONTAINS(petShopErrorWith("methods", "paths"), "methods: there are none");
    VERIFY_CONTAINS(petShopErrorWith("/Id", "/None"), "methods[0].params[0]: '#/components/contentDescriptors/None'");
    VERIFY_CONTAINS(petShopErrorWith(R"("pet",)", R"("id",)"), "methods[1].params[1].name: an earlier");
    VERIFY_CONTAINS(petShopErrorWith("pet.get", "${HOME}"), "methods[0].name: ");
}

const Suite<OpenRpcTest> openRpcSuite;

} // namespace bk::test

#include "OpenRpcTest.moc"
