#include "relay/filters/pager/Page.h"

#include "base/protocol/JsonString.h"
#include "relay/filters/pager/JsonWalk.h"

namespace bk {
namespace {

constexpr qsizetype maxCharacterBytes = 6;

/// Cuts at a line end where there is one.
std::string_view cutText(std::string_view text, qsizetype room)
{
    room = std::max(room, maxCharacterBytes);
    const std::string_view fitting = takeFitting(text, room);
    const size_t lastLineEnd = fitting.rfind('\n');
    return fitting.size() == text.size() || lastLineEnd == std::string_view::npos ? fitting
                                                                                  : fitting.substr(0, lastLineEnd + 1);
}

/// Moves from the end of a record, or from the array's start, to the next record or the closing bracket.
size_t nextRecord(std::string_view text, size_t at)
{
    at = walk::skipSpace(text, at);
    return text[at] == ']' ? at : walk::skipSpace(text, at + 1);
}

void cutRecords(std::string_view text, Page& page, qsizetype room, int maxRecords)
{
    Place& at = page.next;
    page.kind = Page::Kind::Records;
    page.text = "[";
    qsizetype left = room - 1;
    while (at.recordEnd == 0 && text[at.offset] != ']' && at.index - page.from.index < maxRecords) {
        const size_t end = walk::skipValue(text, at.offset);
        const std::string_view record = text.substr(at.offset, end - at.offset);
        --left; // The comma or bracket before it.
        if (std::ssize(record) > left || takeFitting(record, left).size() < record.size()) {
            at.recordEnd = at.index == page.from.index ? end : 0;
            break;
        }
        page.text.append(at.index == page.from.index ? "" : ",").append(record);
        at = {nextRecord(text, end), at.index + 1};
    }
    page.text += ']';
    if (at.recordEnd != 0) {
        const std::string_view piece = cutText(text.substr(at.offset, at.recordEnd - at.offset), room);
        page.kind = Page::Kind::PieceOfRecord;
        page.text = QByteArray(piece.data(), std::ssize(piece));
        at.offset += piece.size();
        if (at.offset == at.recordEnd)
            at = {nextRecord(text, at.recordEnd), at.index + 1};
    }
    page.endsPart = at.recordEnd == 0 && text[at.offset] == ']';
}

} // namespace

Page cutPage(const Part& part, const Place& from, qsizetype room, int maxRecords)
{
    const std::string_view text = part.text();
    Page page{.from = from, .next = from};
    if (part.shape.kind == Shape::Kind::Array) {
        if (from.offset == 0)
            page.next.offset = nextRecord(text, 0);
        cutRecords(text, page, room, maxRecords);
        return page;
    }
    const std::string_view piece = cutText(text.substr(from.offset), room);
    page.text = QByteArray(piece.data(), std::ssize(piece));
    page.next = {from.offset + piece.size(), from.index + page.text.count('\n')};
    page.endsPart = page.next.offset == text.size();
    return page;
}

Place placeOfRecord(const Part& part, qint64 index)
{
    if (part.shape.kind != Shape::Kind::Array)
        return {};
    const std::string_view text = part.text();
    walk::Skipper skip(text);
    Place place{nextRecord(text, 0)};
    for (; place.index < std::min(index, part.shape.count); ++place.index)
        place.offset = nextRecord(text, skip(place.offset));
    return place;
}

} // namespace bk
