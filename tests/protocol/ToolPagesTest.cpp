#include "base/protocol/ToolPages.h"

#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class ToolPagesTest : public QObject {
    Q_OBJECT
private slots:
    void aCursorThatComesAgainEndsTheList();
    void aListPastALimitIsRefused_data();
    void aListPastALimitIsRefused();
};

namespace {

Json pageOf(const std::vector<Json>& tools, int next)
{
    return Json::object({{"tools", Json::array(tools)}, {"nextCursor", Json::text(QString::number(next))}});
}

} // namespace

void ToolPagesTest::aCursorThatComesAgainEndsTheList()
{
    ToolPages pages;
    QCOMPARE(pages.add(pageOf({"1"_json}, 7))->toText(), "7");
    QVERIFY(!pages.add(pageOf({"2"_json}, 7)).value());
    QCOMPARE(Json::array(pages.tools()).bytes(), "[1,2]");

    ToolPages repeated;
    QVERIFY(repeated.add(pageOf({"1"_json, "2"_json}, 7)).value());
    QVERIFY(!repeated.add(pageOf({"1"_json, "2"_json}, 7)).value());
    QCOMPARE(Json::array(repeated.tools()).bytes(), "[1,2]");
}

void ToolPagesTest::aListPastALimitIsRefused_data()
{
    QTest::addColumn<int>("toolsOnAPage");
    QTest::addColumn<int>("bytesOfATool");
    QTest::addColumn<int>("pagesTaken");
    QTest::newRow("pages") << 0 << 0 << 1000;
    QTest::newRow("tools") << 10'000 << 1 << 10;
    QTest::newRow("bytes") << 1 << 10'000'000 << 6;
}

void ToolPagesTest::aListPastALimitIsRefused()
{
    QFETCH(int, toolsOnAPage);
    QFETCH(int, bytesOfATool);
    QFETCH(int, pagesTaken);
    const std::vector tools(toolsOnAPage, Json::string(std::string(bytesOfATool, 'a')));
    ToolPages pages;
    for (int page = 0; page < pagesTaken; ++page)
        QCOMPARE(errorOf(pages.add(pageOf(tools, page))), "");
    VERIFY_CONTAINS(errorOf(pages.add(pageOf(tools, pagesTaken))), "more than 100000 tools, 1000 pages or 64 MiB");
}

const Suite<ToolPagesTest> toolPagesSuite;

} // namespace bk::test

#include "ToolPagesTest.moc"
