// One large result, the narrower views that were asked of it, and the place that each of its cursors stands for.
#pragma once

#include "guard/Dissection.h"
#include "guard/Page.h"
#include "guard/Query.h"
#include "protocol/Message.h"

#include <deque>

namespace bk {

/// In the `_meta` of every page but the last.
inline constexpr std::string_view nextCursorKey = "bridgekeeper/nextCursor";

/// What shapes a page's reply.
struct PageFrame {
    Json id;
    qsizetype budget = 0;
    /// The name of the tool that reads on.
    QString tool;
    /// Set when the reply is to `resources/read`.
    Json resourceUri;
    Trimmings trimmings;
};

/// The arguments of `read_more`. One that is left out stays as the cursor has it.
struct ReadMore {
    static constexpr int defaultLimit = 50;
    static constexpr int largestLimit = 200;

    std::string resultId;
    size_t position = 0;
    int limit = defaultLimit;
    std::optional<QString> path;
    std::optional<QString> search;
    std::optional<QStringList> fields;

    static Result<ReadMore> from(const Json& arguments);
};

class StoredResult {
public:
    StoredResult(std::vector<Part> parts, bool isError);

    const std::string& id() const { return id_; }
    Message firstPage(const PageFrame& frame);
    Result<Message> read(const ReadMore& request, const PageFrame& frame);

    qint64 bytes() const;
    /// Moves a little more to disk, and returns whether there is more to move.
    bool spillSome();

private:
    struct View {
        Query query;
        std::vector<Part> parts;
    };
    struct Position {
        size_t view = 0;
        size_t part = 0;
        Place place;
    };

    Result<Position> seek(const ReadMore& request, const PageFrame& frame);
    Result<size_t> viewFor(const Query& query, const PageFrame& frame);
    Message page(Position position, int limit, const PageFrame& frame);
    size_t nextPaged(size_t view, size_t part) const;

    std::string id_;
    bool isError_;
    /// The first is the whole result.
    std::deque<View> views_;
    std::vector<Position> positions_;
    std::vector<std::shared_ptr<Blob>> blobs_;
};

/// The error for a cursor that leads to no stored result.
QString unknownCursor();

} // namespace bk
