#include "transport/adapter/Schema.h"

#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class SchemaTest : public QObject {
    Q_OBJECT
private slots:
    void eachKeywordTellsGoodFromBad_data();
    void eachKeywordTellsGoodFromBad();
    void aFaultIsNamedByItsPath();
    void aFaultAmongVeryManyValuesIsNotSought();
    void longTextIsMatchedOrRefused();
    void whatCannotBeCheckedIsRefused();
};

namespace {

/// The fault of `value` as the property `v`.
QString faultOf(const QByteArray& property, const QByteArray& value)
{
    const Json schema = Json::parse(R"({"properties":{"v":)" + property + "}}").value();
    return errorOf(Schema::compile(schema, "schema").and_then([&value](const Schema& compiled) {
        return compiled.check(Json::parse(R"({"v":)" + value + "}").value());
    }));
}

} // namespace

void SchemaTest::eachKeywordTellsGoodFromBad_data()
{
    QTest::addColumn<QByteArray>("good");
    QTest::addColumn<QByteArray>("bad");
    const auto row = [](const char* schema, const QByteArray& good, const QByteArray& bad) {
        QTest::newRow(schema) << good << bad;
    };
    row(R"({"type":"integer"})", "5000000000", "1.5");
    row(R"({"type":["string","null"]})", "null", "0");
    row(R"({"enum":[1,{"a":1,"b":2}]})", R"({"b":2.0,"a":1})", R"("1")");
    row(R"({"propertyNames":{"enum":[1,"a"],"type":"string","minimum":5}})", R"({"a":1})", R"({"1":1})");
    row(R"({"type":["integer","number"]})", "1.5", R"("1")");
    row(R"({"const":[]})", "[]", "{}");
    row(R"({"enum":[null,{}]})", "{}", R"("")");
    row(R"({"const":false})", "false", "0");
    row(R"({"minimum":1,"exclusiveMaximum":3})", "1", "3");
    row(R"({"exclusiveMinimum":1,"maximum":3})", "3", "1");
    row(R"({"multipleOf":0.1})", "0.3", "0.35");
    row(R"({"multipleOf":2})", R"("3")", "4.5");
    row(R"({"maxLength":2})", R"("😀é")", R"("a\u0000b")");
    row(R"({"minLength":2})", R"("ab")", R"("😀")");
    row(R"({"pattern":"^id"})", R"("id")", "\"\uFEFFid\"");
    row(R"({"const":"id"})", R"("id")", "\"\uFEFFid\"");
    row(R"({"pattern":"^[a-z$]+$"})", R"("o$k")", R"("ok\n")");
    row(R"({"pattern":"^\\u00e9\\u{1F600}\\$.$"})", R"("é😀$x")", R"("é😀$\r")");
    row(R"({"format":"date"})", R"("2024-02-03")", R"("3 Feb")");
    row(R"({"uniqueItems":true})", R"([1,"1"])", "[[1],[1.0]]");
    row(R"({"minItems":1,"maxItems":1})", "[1]", "[1,2]");
    row(R"({"items":[{}],"additionalItems":false})", "[1]", "[1,2]");
    row(R"({"contains":{"const":2}})", "[1,2]", "[1]");
    row(R"({"propertyNames":{"maxLength":1}})", R"({"1":1})", R"({"ab":1})");
    row(R"({"dependencies":{"a":["b"]}})", R"({"b":1})", R"({"a":1})");
    row(R"({"anyOf":[{"type":"null"},{"type":"string"}]})", R"("")", "1");
    row(R"({"oneOf":[{"minimum":1},{"minimum":2}]})", "1", "2");
    row(R"({"not":{"const":1}})", "2", "1");
    row(R"({"if":{"minimum":5},"then":{"const":7},"else":{}})", "1", "6");
    row(R"({"$ref":"#","type":"object"})", R"({"v":{}})", R"({"v":{"v":1}})");
}

void SchemaTest::eachKeywordTellsGoodFromBad()
{
    QFETCH(const QByteArray, good);
    QFETCH(const QByteArray, bad);
    QCOMPARE(faultOf(QTest::currentDataTag(), good), "");
    QCOMPARE(faultOf(QTest::currentDataTag(), bad).left(1), "v");
}

void SchemaTest::aFaultIsNamedByItsPath()
{
    const QByteArray schema = R"({"items":{"properties":{"a":{}},"required":["a"],"additionalProperties":false}})";
    QCOMPARE(faultOf(schema, R"([{"a":1},{}])"), "v[1].a: is required");
    QCOMPARE(faultOf(schema, R"([{"a":1,"b":1}])"), "v[0].b: is unknown; expected: a");
}

void SchemaTest::aFaultAmongVeryManyValuesIsNotSought()
{
    const QByteArray schema = R"({"items":{"type":"integer"}})";
    const QByteArray many = '[' + QByteArray("1,").repeated(100'001);
    QCOMPARE(faultOf(schema, many + "1]"), "");
    VERIFY_CONTAINS(faultOf(schema, many + "null]"), "send fewer values");
}

void SchemaTest::longTextIsMatchedOrRefused()
{
    const QByteArray text = '"' + QByteArray(2'000'000, 'a') + '"';
    QCOMPARE(faultOf(R"({"pattern":"^[a-z]+$"})", text), "");
    VERIFY_CONTAINS(faultOf(R"({"pattern":"[a-z]+@"})", text), "v: must be at most 20000");
    VERIFY_CONTAINS(faultOf(R"({"pattern":"^(a|aa)+[bc]"})", text), "v: is too long");
}

void SchemaTest::whatCannotBeCheckedIsRefused()
{
    for (const char* schema :
         {R"({"unevaluatedProperties":false})", R"({"patternProperties":{}})", R"({"format":"colour"})",
          R"({"pattern":"("})", R"({"type":"int"})", R"({"minimum":"1"})", R"({"required":true})", R"({"anyOf":[]})",
          R"({"$ref":"other.json"})", R"({"$ref":"#/none"})", R"({"multipleOf":0})", "1"})
        VERIFY_CONTAINS(faultOf(schema, "1"), "schema.properties.v");
    VERIFY_CONTAINS(faultOf(R"({"not":{"$ref":"#/properties/v"}})", "1"), "leads back to itself");
}

const Suite<SchemaTest> schemaSuite;

} // namespace bk::test

#include "SchemaTest.moc"
