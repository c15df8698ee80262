#include "manage/clients/JsonText.h"

#include "tests/clients/RandomConfig.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class JsonTextTest : public QObject {
    Q_OBJECT
private slots:
    void laysANewMemberOutLikeItsNeighbours();
    void keepsCommentsBesideTheirMembers();
    void replacesOnlyTheValueThatCounts();
    void removesAMemberFromAnyPlace();
    void namesTheLineOfAFault();
    void acceptsOnlyWhatTheClientDoes();
    void refusesToSetAMemberOfAnythingButAnObject();
    void editsTenMegabytes();
    void removingUndoesAdding();
    void removingAnyMemberKeepsTheOthers();
};

namespace {

using clients::JsonText;
using clients::Syntax;

JsonText lenient(const QByteArray& text)
{
    return JsonText::parse(text, Syntax::JsonWithTrailingCommas).value();
}

QByteArray adding(const QByteArray& text, const JsonText::Path& path = {"n"}, const Json& value = "1"_json)
{
    return lenient(text).with(path, value).value().text();
}

QByteArray removing(const QByteArray& text)
{
    return lenient(text).without({"n"}).value().text();
}

QString faultIn(const QByteArray& text, Syntax syntax = Syntax::Json)
{
    return errorOf(JsonText::parse(text, syntax));
}

} // namespace

void JsonTextTest::laysANewMemberOutLikeItsNeighbours()
{
    QCOMPARE(adding("", {"s", "n"}), "{\n  \"s\": {\n    \"n\": 1\n  }\n}\n");
    QCOMPARE(adding("{\r\n\t\"a\": 1.10\r\n}", {"s", "n"}, "[1,2]"_json),
             "{\r\n\t\"a\": 1.10,\r\n\t\"s\": {\r\n\t\t\"n\": [1, 2]\r\n\t}\r\n}");
    QCOMPARE(adding("{\n    \"s\": {}\n}", {"s", "n"}), "{\n    \"s\": {\n        \"n\": 1\n    }\n}");
    QCOMPARE(adding(R"({"s":{}})", {"s", "n"}, R"({"a":1,"b":2})"_json), R"({"s":{"n": {"a": 1, "b": 2}}})");
    QCOMPARE(adding("{\n  \"a\": 0,\n}"), "{\n  \"a\": 0,\n  \"n\": 1,\n}");
}

void JsonTextTest::keepsCommentsBesideTheirMembers()
{
    QCOMPARE(adding("{\n  \"a\": 0 // of a \n}"), "{\n  \"a\": 0, // of a \n  \"n\": 1\n}");
    QCOMPARE(adding("{ // none yet\n}"), "{ // none yet\n  \"n\": 1\n}");
    QCOMPARE(adding("// settings"), "// settings\n{\n  \"n\": 1\n}\n");
}

void JsonTextTest::replacesOnlyTheValueThatCounts()
{
    QCOMPARE(adding(R"({"n": 7, "\u006e" : /* x */ [8] , "z": 1e3})"), R"({"n": 7, "\u006e" : /* x */ 1 , "z": 1e3})");
}

void JsonTextTest::removesAMemberFromAnyPlace()
{
    QCOMPARE(removing("{\n  \"n\": 1,\n  \"b\": 2\n}"), "{\n  \"b\": 2\n}");
    QCOMPARE(removing(R"({"a": 0, "n": 1, "b": 2})"), R"({"a": 0, "b": 2})");
    QCOMPARE(removing("{\n  \"n\": 1\n}"), "{}");
    QCOMPARE(removing("{\"a\": 0, // of a\n \"n\": 1}"), "{\"a\": 0 // of a\n }");
    QCOMPARE(removing(R"({"a": {"n": 1}})"), R"({"a": {"n": 1}})");
}

void JsonTextTest::namesTheLineOfAFault()
{
    for (const char* third : {R"("b": 1 "c": 2})", R"("b": "C:\Users"})", R"("b": tru})", R"("b": 01})", R"(b: 1})",
                              R"("b" 1})", R"("b": "open)", R"("b": [1})", R"("b": 1} x)", R"("b": })", R"("b": 1)",
                              "\"b\": \"\xff\"}", "\"b\": \"x\ny\"}", R"("b": "\)", R"(,})"})
        VERIFY_CONTAINS(faultIn(QByteArray("{\r\n\"a\": 1,\r\n") + third), "line 3:");
    VERIFY_CONTAINS(faultIn("\n[]"), "line 2: it must hold one object");
    VERIFY_CONTAINS(faultIn("{\n/* open", Syntax::JsonWithComments), "line 2: a comment is never closed");
    VERIFY_CONTAINS(faultIn(QByteArray(1'000'000, '[')), "nests deeper");
}

void JsonTextTest::acceptsOnlyWhatTheClientDoes()
{
    VERIFY_CONTAINS(faultIn("{\n// note\n}"), "line 2: this client allows no comments");
    QCOMPARE(faultIn("{\n// note\n}", Syntax::JsonWithComments), "");
    VERIFY_CONTAINS(faultIn("{\"a\": [\n1,\n]}", Syntax::JsonWithComments), "line 2: this client allows no comma");
    QCOMPARE(faultIn("{\"a\": [\n1,\n]}", Syntax::JsonWithTrailingCommas), "");
    VERIFY_CONTAINS(faultIn("{/*\n*/\"a\": [,]}", Syntax::JsonWithTrailingCommas), "line 2: a comma");
}

void JsonTextTest::refusesToSetAMemberOfAnythingButAnObject()
{
    QCOMPARE(errorOf(lenient("{\n\"s\": []}").with({"s", "n"}, "1"_json)), "line 2: \"s\" must be an object");
}

void JsonTextTest::editsTenMegabytes()
{
    const QByteArray members =
        QByteArray(R"("some/project/folder": "a line of history", /* note */ )").repeated(200'000);
    const QByteArray text = '{' + members + "\"z\": 0}";
    QVERIFY(removing(adding(text)) == text);
}

void JsonTextTest::removingUndoesAdding()
{
    QVERIFY(rc::check([] {
        const auto syntax = static_cast<Syntax>(RandomConfig::below(3));
        const RandomConfig random(syntax);
        const QByteArray text = random.space() + random.object(2, R"("z":0)") + random.space();
        RC_LOG() << text.toStdString();
        const JsonText added = JsonText::parse(text, syntax).value().with({"n"}, R"({"k":"v"})"_json).value();
        RC_ASSERT(added.value({"n", "k"}).toString() == "v");
        RC_ASSERT(added.without({"n"}).value().text().toStdString() == text.toStdString());
    }));
}

void JsonTextTest::removingAnyMemberKeepsTheOthers()
{
    QVERIFY(rc::check([] {
        const RandomConfig random(Syntax::JsonWithTrailingCommas);
        const JsonText before = lenient(random.object(2, R"("n":0)"));
        RC_LOG() << before.text().toStdString();
        const JsonText after = before.without({"n"}).value();
        const auto rebuilt = [](const Json& object) { return Json::object(object.members()).bytes().toStdString(); };
        RC_ASSERT(rebuilt(after.value({})) == rebuilt(before.value({}).without("n")));
        RC_ASSERT(after.text().count('/') == before.text().count('/'));
    }));
}

const Suite<JsonTextTest> jsonTextSuite;

} // namespace bk::test

#include "JsonTextTest.moc"
