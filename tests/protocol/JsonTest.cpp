#include "base/protocol/Json.h"

#include "tests/support/Suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QTest>

#include <rapidcheck.h>

#include <random>

namespace bk::test {

class JsonTest : public QObject {
    Q_OBJECT
private slots:
    void acceptsWhatTheGrammarAllows();
    void refusesWhatItDoesNot();
    void namesTheDepthLimit();
    void slicesKeepTheirBytes();
    void slicesAroundALongStringKeepTheirBytes();
    void editsTouchOneMember();
    void anyTextSurvivesQuoting();
    void agreesWithQtOnRandomTokenSoup();
};

void JsonTest::acceptsWhatTheGrammarAllows()
{
    for (const char* text : {"{}", "[]", " [ 1 , {\"a\" : [ ] } ]\n", "123456789012345678901234567890", "[1e999]",
                             "-0.10", R"("\ud83d")", "null", R"({"":{"":""}})"})
        QVERIFY2(Json::parse(text).has_value(), text);
}

void JsonTest::refusesWhatItDoesNot()
{
    for (const char* text :
         {"",         "{",         "[1,]",      "{\"a\":1,}",  "{\"a\":tru}", "[01]",        "[1.]",
          "[NaN]",    "{} {}",     "[1]]",      "[[1]",        "1,2",         "{\"a\":[1}}", "{\"a\" 1}",
          "{1:2}",    "[\"a\":1]", R"(["\x"])", R"(["\u12"])", "[\"\xff\"]",  "[\"a\nb\"]",  "[1 2]",
          "[\"a\"b]", "{\"a\":}",  "[,]",       "{\"a\":{}",   "1],[2"})
        QVERIFY2(!Json::parse(text).has_value(), text);
}

void JsonTest::namesTheDepthLimit()
{
    QVERIFY(Json::parse(QByteArray(500, '[') + QByteArray(500, ']')).has_value());
    QVERIFY(Json::parse(QByteArray(99'999, '[') + QByteArray(99'999, ']')).error().contains("512"));
}

void JsonTest::slicesKeepTheirBytes()
{
    const Json json = *Json::parse(R"({"z" : 1.10 , "\u0061":[ {"k":[]} ,"x\"" ] ,"o":{ } })");
    QCOMPARE(json["z"].bytes(), "1.10");
    QCOMPARE(json["o"].bytes(), "{ }");
    QCOMPARE(json["a"].elements().at(0).bytes(), R"({"k":[]})");
    QCOMPARE(json["a"].elements().at(1).toText(), "x\"");
    QVERIFY(!json["missing"]["deeper"]);
}

void JsonTest::slicesAroundALongStringKeepTheirBytes()
{
    const QByteArray text = '"' + QByteArray("ab\\\"").repeated(20'000) + '"';
    const Json json = *Json::parse(R"({"a":1,"b":[2,{"c":)" + text + R"( },"x"],"d":"e"})");
    QCOMPARE(json["a"].bytes(), "1");
    QCOMPARE(json["d"].toText(), "e");
    const std::vector<Json> elements = json["b"].elements();
    QCOMPARE(elements.size(), 3);
    QVERIFY(elements[1]["c"].bytes() == text);
    QCOMPARE(elements[2].toText(), "x");
    QVERIFY(Json::parse('[' + text + ']')->elements().at(0).bytes() == text);
}

void JsonTest::editsTouchOneMember()
{
    const Json json = *Json::parse(R"({"z": 1.10, "a":2})");
    QCOMPARE(json.with("a", "[]"_json).bytes(), R"({"z": 1.10, "a":[]})");
    QCOMPARE(json.with("b", Json::boolean(true)).bytes(), R"({"z":1.10,"a":2,"b":true})");
    QCOMPARE(json.without("a").bytes(), R"({"z":1.10})");
}

void JsonTest::anyTextSurvivesQuoting()
{
    QVERIFY(rc::check([](const std::string& latin1) {
        const QString text = QString::fromLatin1(latin1.data(), std::ssize(latin1)) + "🧬";
        const auto json = Json::parse(Json::array({Json::text(text)}).bytes());
        RC_ASSERT(json && json->elements().at(0).toText() == text);
    }));
    const QString marked = QChar(QChar::ByteOrderMark) + QString("id,name");
    QCOMPARE(Json::text(marked).toText(), marked);
}

void JsonTest::agreesWithQtOnRandomTokenSoup()
{
    const std::vector<QByteArray> tokens{"{", "}", "[", "]", ",", ":", "\"k\"", "\"k\":", "1 ", "null ", " "};
    std::mt19937 random(1);
    for (int round = 0; round < 200'000; ++round) {
        QByteArray text = "[";
        for (auto count = random() % 8; count > 0; --count)
            text += tokens[random() % tokens.size()];
        text += "]";
        const QJsonDocument expected = QJsonDocument::fromJson(text);
        const auto json = Json::parse(text);
        QVERIFY2(json.has_value() == expected.isArray(), text);
        if (json)
            QCOMPARE(QJsonDocument::fromJson(Json::array(json->elements()).bytes()), expected);
    }
}

const Suite<JsonTest> jsonSuite;

} // namespace bk::test

#include "JsonTest.moc"
