// One large result, the narrower views that were asked of it, and the place that each of its cursors stands for.
#pragma once

#include "guard/Dissection.h"
#include "guard/Page.h"
#include "guard/Query.h"
#include "guard/ReadMore.h"
#include "protocol/Message.h"

#include <deque>

namespace bk {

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

} // namespace bk
