// The input is the body of a text/event-stream response.
#include "base/protocol/EventParser.h"
#include "tests/fuzz/Input.h"
#include "tests/fuzz/Targets.h"
#include "tests/support/Framing.h"

namespace bk::fuzz {
namespace {

struct Reading {
    /// The type and the data of each.
    std::vector<std::pair<QByteArray, QByteArray>> events;
    QByteArray lastEventId;
    std::optional<Duration> retry;
    bool isOversize = false;

    bool operator==(const Reading&) const = default;
};

Reading readingOf(const QByteArray& text, size_t step, qsizetype limit = maxMessageBytes)
{
    EventParser parser(limit);
    Reading reading;
    for (const Event& event : test::readInSteps(parser, viewOf(text), step)) {
        REQUIRE(!event.data.isEmpty() && event.data.size() <= limit);
        reading.events.emplace_back(event.type, event.data);
    }
    reading.lastEventId = parser.lastEventId();
    reading.retry = parser.retry();
    reading.isOversize = parser.isOversize();
    return reading;
}

/// The HTML standard's steps, on whole lines. The parser also keeps an unfinished last event, and drops empty ones.
Reading readingByStandard(const QByteArray& text)
{
    Reading reading;
    QByteArray type;
    QByteArray id;
    QByteArrayList data;
    const auto dispatch = [&] {
        if (!data.join().isEmpty())
            reading.events.emplace_back(type, data.join('\n'));
        type.clear();
        data.clear();
    };
    QByteArrayList lines = text.sliced(text.startsWith("\xEF\xBB\xBF") ? 3 : 0).split('\n');
    if (lines.back().isEmpty())
        lines.pop_back();
    for (const QByteArray& line : std::as_const(lines)) {
        const QByteArray name = line.split(':').front();
        QByteArray value = line.mid(name.size() + 1);
        value.remove(0, value.startsWith(' ') ? 1 : 0);
        const bool isDigits = std::ranges::all_of(std::as_const(value), [](char c) { return c >= '0' && c <= '9'; });
        bool fits = false;
        if (line.isEmpty()) {
            reading.lastEventId = id;
            dispatch();
        } else if (name == "data") {
            data += value;
        } else if (name == "event") {
            type = value;
        } else if (name == "id" && !value.contains('\0')) {
            id = value;
        } else if (const uint wait = value.toUInt(&fits); name == "retry" && isDigits && fits) {
            reading.retry = Duration(wait);
        }
    }
    dispatch();
    return reading;
}

} // namespace

void checkEvents(const QByteArray& input)
{
    constexpr qsizetype smallLimit = 40;
    const QByteArray text = expanded(input);
    const auto whole = static_cast<size_t>(text.size());
    const Reading reading = readingOf(text, whole);
    const Reading limited = readingOf(text, whole, smallLimit);
    for (const size_t step : {1 + whole / 500, 2 + whole / 7}) {
        REQUIRE(readingOf(text, step) == reading);
        REQUIRE(readingOf(text, step, smallLimit) == limited);
    }
    REQUIRE(limited.isOversize || limited == reading);
    REQUIRE(reading == readingByStandard(QByteArray(text).replace("\r\n", "\n").replace('\r', '\n')));
}

} // namespace bk::fuzz
