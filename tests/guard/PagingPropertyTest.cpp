// For random JSON and text and any budget, each page fits and the pages hold everything.
#include "relay/filters/pager/JsonWalk.h"
#include "tests/guard/GuardFixture.h"
#include "tests/support/Suite.h"

#include <QTest>

#include <random>

namespace bk::test {

class PagingPropertyTest : public QObject {
    Q_OBJECT
private slots:
    void pagesOfTextOrAnObjectJoinToTheOriginal();
    void pagesOfAnArrayHoldEveryRecordInOrder();
    void pagesOfSeveralBlocksHoldEveryBlock();
    void everyValueEndsWhereItWasWrittenToEnd();
    void whatIsForeignToJsonMakesText();
};

namespace {

constexpr unsigned rounds = 150;

struct Dice {
    size_t below(size_t bound) { return random() % bound; }

    /// The last piece is half a surrogate pair, as appendUnescaped() gives it.
    std::string text(size_t pieces)
    {
        static const std::vector<std::string> choices{"a", "word ", "\"", "\\", "\n", "\r\n", "\t", "\x01",
                                                      "é", "日本",  "한", "🧬", "[",  "}",    ",",  "\xED\xA0\xBD"};
        const size_t kinds = 1 + below(choices.size());
        std::string text;
        while (pieces-- > 0)
            text += choices[below(kinds)];
        return text;
    }

    Json value(int depth)
    {
        switch (below(depth == 0 ? 3 : 5)) {
        case 0: return below(2) == 0 ? "1234567890123456789012.10"_json : "null"_json;
        case 1: return Json::string(text(below(20)));
        case 2: return Json::string(text(below(below(20) == 0 ? 4000 : 100)));
        case 3: return Json::array(values(below(5), depth - 1));
        default: return object(below(5), depth - 1);
        }
    }

    std::vector<Json> values(size_t count, int depth)
    {
        std::vector<Json> list(count);
        std::ranges::generate(list, [&] { return value(depth); });
        return list;
    }

    Json object(size_t count, int depth)
    {
        std::vector<Json::Member> members(count);
        std::ranges::generate(members, [&] { return Json::Member{text(below(6)), value(depth)}; });
        return Json::object(members);
    }

    std::mt19937 random;
};

/// The pages of a result that is over a random budget, or none if one of them does not fit or is not valid.
QByteArrayList pagesOf(const QByteArrayList& blocks, Dice& dice)
{
    const Json result = resultOf(blocks);
    const auto budget = static_cast<qsizetype>(1000 + dice.below(std::min<size_t>(result.raw().size() - 1000, 20'000)));
    GuardFixture f(budget);
    QByteArrayList pages;
    for (const Message& reply :
         f.follow(f.call(result), Json().with("limit", Json::number(1 + qint64(dice.below(200)))))) {
        if (reply.json().size() > budget || !Json::parse(reply.json().bytes()))
            return {};
        pages += pageOf(reply);
    }
    return pages;
}

} // namespace

void PagingPropertyTest::pagesOfTextOrAnObjectJoinToTheOriginal()
{
    for (unsigned seed = 0; seed < rounds; ++seed) {
        Dice dice{std::mt19937(seed)};
        const QByteArray text = seed % 2 == 0 ? QByteArray::fromStdString(dice.text(1100 + dice.below(20'000)))
                                              : dice.object(100 + dice.below(100), 3).bytes();
        QVERIFY2(pagesOf({text}, dice).join() == text, QByteArray::number(seed));
    }
}

void PagingPropertyTest::pagesOfAnArrayHoldEveryRecordInOrder()
{
    for (unsigned seed = 0; seed < rounds; ++seed) {
        Dice dice{std::mt19937(seed)};
        // Each record is an object, which tells a page of records from the first piece of one.
        std::vector<Json> records(100 + dice.below(200));
        std::ranges::generate(records, [&dice] { return dice.object(dice.below(4), 2); });
        QByteArray spaced;
        for (const Json& record : records)
            spaced += (spaced.isEmpty() ? " [\n " : " ,\n ") + record.bytes();

        std::vector<Json> found;
        QByteArray pieces;
        for (const QByteArray& page : pagesOf({spaced + "\n]\n"}, dice)) {
            if (pieces.isEmpty() && page.startsWith('[')) {
                std::ranges::copy(Json::parse(page).value_or(Json()).elements(), std::back_inserter(found));
            } else if (const auto record = Json::parse(pieces += page)) {
                found.push_back(*record);
                pieces.clear();
            }
        }
        QVERIFY2(found == records, QByteArray::number(seed));
    }
}

void PagingPropertyTest::pagesOfSeveralBlocksHoldEveryBlock()
{
    for (unsigned seed = 0; seed < rounds; ++seed) {
        Dice dice{std::mt19937(seed)};
        QByteArrayList blocks(qsizetype(30 + dice.below(30)));
        for (QByteArray& block : blocks)
            block = QByteArray::fromStdString('a' + dice.text(dice.below(dice.below(8) == 0 ? 6000 : 100)));
        const QByteArray all = pagesOf(blocks, dice).join();
        qsizetype at = 0;
        for (const QByteArray& block : std::as_const(blocks)) {
            at = all.indexOf(block, at);
            QVERIFY2(at >= 0, QByteArray::number(seed));
            at += block.size();
        }
    }
}

void PagingPropertyTest::everyValueEndsWhereItWasWrittenToEnd()
{
    for (unsigned seed = 0; seed < rounds; ++seed) {
        Dice dice{std::mt19937(seed)};
        const std::vector<Json> values = dice.values(50, 3);
        const Json array = Json::array(values);
        walk::Skipper skip(array.raw());
        size_t at = 1;
        for (const Json& value : values) {
            QCOMPARE(skip(at), at + value.raw().size());
            at += value.raw().size() + 1;
        }
        QCOMPARE(skip(0), array.raw().size());
        QCOMPARE(walk::skipValue(array.raw().substr(0, dice.below(array.raw().size())), 0), walk::invalid);
    }
}

void PagingPropertyTest::whatIsForeignToJsonMakesText()
{
    for (size_t indent = 0; indent < 2 * ByteBlock::size; ++indent) {
        const std::string start = "[{" + std::string(indent, ' ');
        QCOMPARE(shapeOf(start + "\"a\\\\\":\"'/é\"}]").kind, Shape::Kind::Array);
        for (const char* foreign : {"'a':1", "id:1", "1/2", "é", "\\\"b\""})
            QCOMPARE(shapeOf(start + foreign + "}]").kind, Shape::Kind::Text);
    }
}

const Suite<PagingPropertyTest> pagingPropertySuite;

} // namespace bk::test

#include "PagingPropertyTest.moc"
