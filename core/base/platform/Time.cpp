#include "base/platform/Time.h"

#include <QRegularExpression>

#include <array>
#include <cmath>

namespace bk {
namespace {

struct Unit {
    const char* suffix;
    Duration length;
};
constexpr std::array units{Unit{"d", 24h}, Unit{"h", 1h}, Unit{"m", 1min}, Unit{"s", 1s}, Unit{"ms", 1ms}};
constexpr Duration maxDuration = 365 * 24h;

} // namespace

Result<Duration> parseDuration(const QString& text)
{
    if (text == "0")
        return 0ms;
    static const QRegularExpression part(R"(\G([0-9]+(?:\.[0-9]+)?)(ms|[dhms]))");
    double total = 0;
    qsizetype read = 0;
    for (const auto& match : part.globalMatch(text)) {
        const auto* unit = std::ranges::find(units, match.captured(2), &Unit::suffix);
        total += match.captured(1).toDouble() * static_cast<double>(unit->length.count());
        read = match.capturedEnd();
    }
    if (read == 0 || read != text.size())
        return fail("it is not a duration; write it like 250ms, 5s or 1h30m");
    if (total > static_cast<double>(maxDuration.count()))
        return fail("it is longer than a year");
    return Duration(std::llround(total));
}

QString formatDuration(Duration duration)
{
    QString text;
    for (const Unit& unit : units) {
        if (duration >= unit.length)
            text += QString::number(duration / unit.length) + unit.suffix;
        duration %= unit.length;
    }
    return text.isEmpty() ? "0s" : text;
}

} // namespace bk
