#include "relay/filters/pager/Summary.h"

#include "base/platform/Words.h"
#include "base/protocol/Json.h"

namespace bk {
namespace {

QString shapeInWords(const Part& part)
{
    const QString size = sizeInWords(qint64(part.size));
    switch (part.shape.kind) {
    case Shape::Kind::Array: return QString("a JSON array of %1 (%2)").arg(counted(part.shape.count, "record"), size);
    case Shape::Kind::Object: return QString("a JSON object (%1)").arg(size);
    case Shape::Kind::Text: return QString("text of %1 (%2)").arg(counted(part.shape.count, "line"), size);
    }
    Q_UNREACHABLE();
}

QString pageInWords(const Part& part, const Page& page)
{
    const auto range = [](const char* noun, qint64 first, qint64 last) {
        return first == last ? QString("%1 %2").arg(noun, grouped(first))
                             : QString("%1s %2 to %3").arg(noun, grouped(first), grouped(last));
    };
    if (page.kind == Page::Kind::PieceOfRecord) {
        return QString("%1 piece of record %2, which is larger than a page; its pieces join to that record")
            .arg(page.from.recordEnd == 0   ? "the first"
                 : page.next.recordEnd == 0 ? "the last"
                                            : "a further",
                 grouped(page.from.index + 1));
    }
    if (page.endsPart && page.from.offset == 0)
        return "all of it";
    if (page.kind == Page::Kind::Records)
        return range("record", page.from.index + 1, page.next.index);
    const QString bytes = range("byte", qint64(page.from.offset) + 1, qint64(page.next.offset));
    if (part.shape.kind == Shape::Kind::Object)
        return bytes + " of its text, which is not valid JSON until all pages are joined";
    if (page.text.endsWith('\n') || (page.endsPart && page.next.index > page.from.index))
        return range("line", page.from.index + 1, page.endsPart ? part.shape.count : page.next.index);
    return QString("%1, within line %2").arg(bytes, grouped(page.from.index + 1));
}

/// Paths start at the top of the result, so those within `part` continue the one that led to it.
QString hintsFor(const Part& part, const QString& base)
{
    const auto path = [&base](const QString& rest) {
        return R"("path":)" + QString::fromUtf8(Json::text(base + rest).bytes());
    };
    switch (part.shape.kind) {
    case Shape::Kind::Array:
        return R"("search":"text" for only the records that contain it, "fields":["key"] for only those keys of each record, )"
               + path("/0") + R"( for the first record, or "limit":200 for more records a page)";
    case Shape::Kind::Object:
        return path(part.shape.largestArray.isEmpty() ? "/key" : part.shape.largestArray)
               + R"( for one value (an array then comes record by record), or "search":"text" to find the records that contain it, with their paths)";
    case Shape::Kind::Text:
        return R"("search":"text" for only the lines that contain it, with their numbers)"
               + (base.isEmpty() && part.shape.count > 1 ? R"(, or "path":"/N" to read on from line N)" : QString());
    }
    Q_UNREACHABLE();
}

QString contentsInWords(const Summary& summary, bool isBrief)
{
    const Part& part = *summary.part;
    const auto isPaged = [](const Part& other) { return !other.isRepeat; };
    const auto count = std::ranges::count_if(summary.parts, isPaged);
    QString subject = summary.isError ? "The tool's error message" : "The whole result";
    if (count > 1)
        subject = QString("Part %1 of %2").arg(std::count_if(summary.parts.data(), &part, isPaged) + 1).arg(count);
    else if (summary.query != Query())
        subject = "What you asked for";
    if (!part.label.isEmpty() && !isBrief)
        subject += " (" + part.label + ')';
    QString words =
        QString("%1 is %2. This page holds %3.").arg(subject, shapeInWords(part), pageInWords(part, *summary.page));
    if (isBrief)
        return words;
    if (!part.shape.outline.isEmpty())
        words += ' ' + part.shape.outline;
    constexpr qsizetype maxPartsNamed = 3;
    QStringList later;
    for (const Part& other : summary.parts.subspan(static_cast<size_t>(&part - summary.parts.data()) + 1)) {
        if (isPaged(other) && later.size() <= maxPartsNamed)
            later += later.size() < maxPartsNamed ? other.label + ", " + shapeInWords(other) : "more";
    }
    return later.isEmpty() ? words : words + " After it: " + later.join("; ") + '.';
}

} // namespace

QString Summary::text(bool isBrief) const
{
    QStringList lines{isBrief ? "PARTIAL RESULT: do not write it back or take it as complete."
                              : "PARTIAL RESULT: the tool's output is too large to show at once, and this is only one "
                                "page. Do not write it back anywhere, and do not take it as complete."};
    if (part != nullptr)
        lines += contentsInWords(*this, isBrief);

    const QString call = QString(R"(call %1 with {"cursor":"%2"})").arg(tool, cursor);
    if (hasNext)
        lines += QString("For the next page, %1.").arg(call);
    else
        lines += isBrief ? "This is the last page."
                         : QString("This is the last page. To look again, %1 and more arguments.").arg(call);
    if (isBrief)
        return lines.join(' ');

    // After a short introduction, the hints should be about the data.
    const auto largest =
        std::ranges::max_element(parts, {}, [](const Part& other) { return other.isRepeat ? 0 : other.size; });
    if (largest != parts.end() && !largest->isRepeat && query.search.isEmpty() && (hasNext || query == Query()))
        lines += QString("To avoid reading it all, add %1.").arg(hintsFor(*largest, query.path));
    if (std::ranges::any_of(parts, &Part::isRepeat))
        lines +=
            R"(The result's structuredContent says the same and is left out; "path":"/structuredContent" gets it.)";
    lines += QString("%1 reads a stored copy, kept for an hour; it does not run the tool again.").arg(tool);
    return lines.join('\n');
}

} // namespace bk
