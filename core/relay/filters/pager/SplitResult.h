// Takes a tool's result or a resource apart: what is paged, and what goes to the client as it is.
#pragma once

#include "base/protocol/Json.h"
#include "relay/filters/pager/Part.h"

namespace bk {

/// What the first page carries besides the summary and the page.
struct PageExtras {
    /// Images, audio and blobs, which do not count toward the budget.
    std::vector<Json> media;
    /// Our own note that the server was replaced.
    Json note;
    /// `isError`, `_meta` and other small members.
    std::vector<Json::Member> members;

    qsizetype mediaBytes() const;
};

class SplitResult {
public:
    /// Copies nothing yet.
    SplitResult(const Json& result, qsizetype budget);

    /// False for a result that is not final: a request for input, or a task.
    bool isPageable() const { return isPageable_; }
    const PageExtras& extras() const { return extras_; }
    /// The bytes that are not held against the budget: media, and the smaller of the content and `structuredContent`,
    /// since a model is shown only one of the two.
    qsizetype uncountedBytes() const;
    /// A large block is a part of its own. A run of small ones is one part, so that each does not take a page.
    std::vector<Part> parts() const;

private:
    struct Block {
        /// A string, or the whole block when it has no text.
        Json content;
        size_t number;
        QString label;
    };

    void sortBlocks();
    void sortMembers(const Json::Members& members);
    bool repeats(const Json& structured, std::string_view text) const;

    qsizetype budget_;
    bool isPageable_ = false;
    Json content_;
    Json structured_;
    PageExtras extras_;
    std::vector<Block> blocks_;
    std::vector<Json::Member> largeMembers_;
};

} // namespace bk
