// One large result, the narrower views that were asked of it, and the place that each of its cursors stands for.
#pragma once

#include "base/protocol/Message.h"
#include "relay/filters/pager/Page.h"
#include "relay/filters/pager/Query.h"
#include "relay/filters/pager/ReadMore.h"
#include "relay/filters/pager/SplitResult.h"

#include <deque>

namespace bk {

/// What shapes a page's reply.
struct PageFrame {
    Json id;
    qsizetype budget = 0;
    /// For the summary and the page together; 0 means no limit.
    qsizetype maxLines = 0;
    /// The name of the tool that reads on.
    QString tool;
    /// Set when the reply is to `resources/read`.
    Json resourceUri;
    PageExtras extras;
};

class StoredResult {
public:
    StoredResult(std::vector<Part> parts, bool isError);

    const std::string& id() const { return id_; }
    Message firstPage(const PageFrame& frame);
    Result<Message> read(const ReadMore& request, const PageFrame& frame);

    /// The size of the result itself.
    qint64 bytes() const { return blobs_.empty() ? 0 : blobs_.front()->size(); }
    /// The size of the text that the latest query made.
    qint64 cachedBytes() const;
    /// Frees that text. Its cursors stay valid, because the query runs again when one is used.
    void dropCache();
    /// Moves a little more to disk, and returns whether there is more to move.
    bool spillSome();

private:
    struct View {
        Query query;
        /// Empty while a narrower view is not cached.
        std::vector<Part> parts;
        size_t partCount = 0;
        /// The query must run again with the same value, or the cursors would point into other text.
        size_t maxMatchBytes = 0;
    };
    struct Position {
        size_t view = 0;
        size_t part = 0;
        Place place;
    };

    Result<Position> seek(const ReadMore& request, const PageFrame& frame);
    Result<size_t> viewFor(const Query& query, const PageFrame& frame);
    Result<> load(View& view);
    Message page(Position position, int limit, const PageFrame& frame);
    size_t nextPaged(size_t view, size_t part) const;

    std::string id_;
    bool isError_;
    /// The first is the whole result.
    std::deque<View> views_;
    std::vector<Position> positions_;
    /// The first holds the result, and the others hold the cached view.
    std::vector<std::shared_ptr<Blob>> blobs_;
};

} // namespace bk
