#include "tests/support/Framing.h"

#include "base/protocol/EventParser.h"
#include "base/protocol/LineReader.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class FramingTest : public QObject {
    Q_OBJECT
private slots:
    void linesDoNotDependOnHowBytesArrive();
    void anOversizeLineKeepsOnlyItsEnds();
    void eventsDoNotDependOnLineEndsOrHowBytesArrive();
    void anOversizeEventStopsTheParser();
};

void FramingTest::linesDoNotDependOnHowBytesArrive()
{
    for (size_t step = 1; step < 20; ++step) {
        LineReader reader;
        QByteArrayList lines;
        for (const Line& line : readInSteps(reader, "one\r\n\n \r\ntwo\nlast", step))
            lines += line.text;
        QCOMPARE(lines, (QByteArrayList{"one", "two", "last"}));
    }
}

void FramingTest::anOversizeLineKeepsOnlyItsEnds()
{
    LineReader reader(2000);
    const auto lines = readInSteps(reader, "head" + std::string(50'000, 'x') + "tail\nnext\n", 700);
    QCOMPARE(lines.size(), 2);
    QVERIFY(lines[0].oversize && lines[0].text.size() < 2000);
    QVERIFY(lines[0].text.startsWith("head") && lines[0].text.endsWith("tail"));
    QVERIFY(!lines[1].oversize && lines[1].text == "next");
}

void FramingTest::eventsDoNotDependOnLineEndsOrHowBytesArrive()
{
    const QByteArray large(9000, 'x');
    for (const char* end : {"\n", "\r\n", "\r"}) {
        QByteArray text = "\xEF\xBB\xBF"
                          "data:a|data:  b||: comment||id: 7|retry: 50|data:||event: other|data: "
                          + large + "||id: 8|data: unfinished";
        text.replace("|", end);
        for (const size_t step : {1, 2, 3, 7, 4096, 20'000}) {
            EventParser parser;
            const auto events = readInSteps(parser, text.toStdString(), step);
            QCOMPARE(events.size(), 3);
            QCOMPARE(events[0].data, "a\n b");
            QVERIFY(events[0].isMessage() && !events[1].isMessage());
            QCOMPARE(events[1].data, large);
            QCOMPARE(events[2].data, "unfinished");
            QCOMPARE(parser.lastEventId(), "7");
            QCOMPARE(parser.retry(), 50ms);
        }
    }
}

void FramingTest::anOversizeEventStopsTheParser()
{
    EventParser parser(100);
    QVERIFY(readInSteps(parser, "data: " + std::string(101, 'x') + "\n\ndata: b\n\n", 16).empty());
    QVERIFY(parser.isOversize());
}

const Suite<FramingTest> framingSuite;

} // namespace bk::test

#include "FramingTest.moc"
