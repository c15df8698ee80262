#include "relay/filters/pager/StoredResult.h"

#include "base/platform/Bytes.h"
#include "base/platform/Random.h"
#include "relay/filters/pager/Summary.h"

#include <QScopeGuard>

namespace bk {
namespace {

/// A client counts the lines of the summary and of our notes together with those of the page.
constexpr qsizetype linesBesidePage = 50;

Message framed(const PageFrame& frame, const QString& summary, const Page* page, const Json& nextCursor, bool withMedia)
{
    const auto block = [&frame](const Json& text) {
        if (frame.resourceUri)
            return Json::object({{"uri", frame.resourceUri}, {"mimeType", R"("text/plain")"_json}, {"text", text}});
        return textBlock(text);
    };
    std::vector<Json> blocks{block(Json::text(summary))};
    if (page != nullptr)
        blocks.push_back(block(Json::string(viewOf(page->text))));
    const PageExtras& extras = frame.extras;
    if (withMedia)
        blocks.insert(blocks.end(), extras.media.begin(), extras.media.end());
    if (extras.note)
        blocks.push_back(extras.note);

    Json::Members members;
    members.push_back({frame.resourceUri ? "contents" : "content", Json::array(blocks)});
    members.insert(members.end(), extras.members.begin(), extras.members.end());
    // A server that is itself behind a Bridgekeeper may have set the key.
    if (const Json meta = members["_meta"]; meta || nextCursor) {
        std::erase_if(members, [](const Json::Member& member) { return member.key == "_meta"; });
        members.push_back({"_meta", meta.with(nextCursorKey, nextCursor)});
    }
    return Message::reply(frame.id, Json::object(members));
}

/// The room, as a JSON string, that the first `count` lines take. It has no value if the text has no more than those.
std::optional<qsizetype> roomForLines(std::string_view text, qsizetype count)
{
    size_t end = 0;
    for (qsizetype line = 0; line < count; ++line) {
        end = text.find('\n', end);
        if (end == std::string_view::npos || end + 1 == text.size())
            return {};
        ++end;
    }
    return Json::string(text.substr(0, end)).size() - 2;
}

} // namespace

StoredResult::StoredResult(std::vector<Part> parts, bool isError)
    : id_(randomName<96>().toStdString()), isError_(isError)
{
    if (!parts.empty())
        blobs_.push_back(parts.front().blob);
    const size_t partCount = parts.size();
    views_.push_back({.parts = std::move(parts), .partCount = partCount});
}

Message StoredResult::firstPage(const PageFrame& frame)
{
    return page({.part = nextPaged(0, 0)}, ReadMore::defaultLimit, frame);
}

Result<Message> StoredResult::read(const ReadMore& request, const PageFrame& frame)
{
    const auto release = qScopeGuard([this] { std::ranges::for_each(blobs_, &Blob::release); });
    return seek(request, frame).transform([&](const Position& position) {
        return page(position, request.limit, frame);
    });
}

qint64 StoredResult::cachedBytes() const
{
    qint64 total = 0;
    for (const auto& blob : blobs_)
        total += blob->size();
    return total - bytes();
}

void StoredResult::dropCache()
{
    for (size_t view = 1; view < views_.size(); ++view)
        views_[view].parts.clear();
    if (!blobs_.empty())
        blobs_.resize(1);
}

bool StoredResult::spillSome()
{
    return std::ranges::any_of(blobs_, &Blob::spillSome);
}

/// Repeating a cursor's own arguments goes on from it. A new path or search starts from the top.
Result<StoredResult::Position> StoredResult::seek(const ReadMore& request, const PageFrame& frame)
{
    if (request.position >= positions_.size())
        return fail(unknownCursor());
    const Position from = positions_[request.position];
    const Query& before = views_[from.view].query;
    Query query = before;
    if (request.path.value_or(before.path) != before.path)
        query = {.path = *request.path};
    query.search = request.search.value_or(query.search);
    query.fields = request.fields.value_or(query.fields);
    const bool isUsedUp = from.part >= views_[from.view].partCount;
    const bool hasQueryArguments = request.path || request.search || request.fields;
    if (query == before && !(isUsedUp && hasQueryArguments))
        return load(views_[from.view]).transform([&from] { return from; });

    return viewFor(query, frame).transform([&](size_t view) {
        const std::vector<Part>& parts = views_[view].parts;
        const bool isSameRecords = query.path == before.path && query.search == before.search;
        if (isSameRecords && !isUsedUp && from.part < parts.size())
            return Position{view, from.part, placeOfRecord(parts[from.part], from.place.index)};
        return Position{view, nextPaged(view, 0)};
    });
}

Result<size_t> StoredResult::viewFor(const Query& query, const PageFrame& frame)
{
    const auto index = static_cast<size_t>(std::ranges::find(views_, query, &View::query) - views_.begin());
    if (index < views_.size())
        return load(views_[index]).transform([index] { return index; });
    View view{.query = query, .maxMatchBytes = static_cast<size_t>(frame.budget / 4)};
    return load(view).transform([&] {
        views_.push_back(std::move(view));
        return index;
    });
}

/// Only one view is cached at a time, since each can be as large as the result.
Result<> StoredResult::load(View& view)
{
    if (&view == &views_.front() || !view.parts.empty())
        return {};
    dropCache();
    return narrow(views_.front().parts, view.query, view.maxMatchBytes).transform([&](std::vector<Part> parts) {
        for (const Part& part : parts) {
            if (!blobs_.empty() && part.blob != blobs_.front())
                blobs_.push_back(part.blob);
        }
        view.partCount = parts.size();
        view.parts = std::move(parts);
    });
}

Message StoredResult::page(Position position, int limit, const PageFrame& frame)
{
    const std::vector<Part>& parts = views_[position.view].parts;
    const QString cursor = QString::fromStdString(id_ + '.' + std::to_string(positions_.size()));
    Summary summary{.parts = parts,
                    .tool = frame.tool,
                    .cursor = cursor,
                    .isError = isError_,
                    .query = views_[position.view].query};
    std::optional<Page> page;
    Position next = position;
    bool isBrief = false;
    Message reply;
    const auto buildReply = [&](bool withMedia) {
        return framed(frame, summary.text(isBrief), summary.page, summary.hasNext ? Json::text(cursor) : Json(),
                      withMedia);
    };
    // The summary's length depends on the page, and the page's room on the summary, so this shrinks the page until both
    // fit. A line's end counts toward the budget too.
    for (qsizetype room = frame.budget - std::min<qsizetype>(frame.budget / 4, 1200);;) {
        if (position.part < parts.size()) {
            summary.part = &parts[position.part];
            summary.page = &page.emplace(cutPage(*summary.part, position.place, room, limit));
            if (const auto less = frame.maxLines > 0
                                      ? roomForLines(viewOf(page->text), frame.maxLines - linesBesidePage)
                                      : std::nullopt) {
                room = std::min(room - 1, *less);
                continue;
            }
            next = page->endsPart ? Position{position.view, nextPaged(position.view, position.part + 1)}
                                  : Position{position.view, position.part, page->next};
            summary.hasNext = next.part < parts.size();
        }
        isBrief = isBrief || Json::text(summary.text(false)).size() > frame.budget * 2 / 5;
        reply = buildReply(false);
        const qsizetype excess = reply.json().size() + 1 - frame.budget;
        if (excess <= 0 || room <= 0 || !page)
            break;
        room = std::min(room, Json::string(viewOf(page->text)).size() - 2) - excess;
    }
    positions_.push_back(next);
    return frame.extras.media.empty() ? reply : buildReply(true);
}

size_t StoredResult::nextPaged(size_t view, size_t part) const
{
    const std::vector<Part>& parts = views_[view].parts;
    while (part < parts.size() && parts[part].isRepeat)
        ++part;
    return part;
}

} // namespace bk
