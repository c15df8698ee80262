// Turns a result that is too large for the client into pages, and adds the tool that reads on.
#pragma once

#include "base/protocol/ToolPages.h"
#include "relay/Filter.h"
#include "relay/filters/pager/ResultStore.h"
#include "relay/filters/pager/ToolList.h"

namespace bk {

class PagerFilter final : public Filter {
public:
    PagerFilter(Context& context, std::shared_ptr<ResultStore> store);

    void onRequest(Request request) override;
    void onServerMessage(const Message& message) override;
    void onPolicyChange(const Policy& before) override;

private:
    /// A client's `tools/list`, while its pages are being fetched.
    struct Listing {
        Request request;
        ToolPages pages;
    };

    const Profile& profileFor(const Message& request) const;
    /// 0 when the client gets results whole.
    qsizetype budgetFor(const Message& request) const;
    PageFrame frameFor(const Message& request) const;
    bool mayBePaged(const Message& request) const;
    void page(const Message& request, Reply& reply);
    Message withTaskResultPaged(const Message& request, const Message& message, const Json& task);
    Message readMore(const Message& call);
    void fetchTools(const std::shared_ptr<Listing>& listing, const Message& request);
    void takeTools(const std::shared_ptr<Listing>& listing, Reply& reply);

    std::shared_ptr<ResultStore> store_;
    ToolList tools_;
    /// The latest request of a client without a handshake to hear of its tasks.
    Message listen_;
    /// Of the client that shook hands.
    const Profile* clientProfile_ = &profileOfClient({});
};

} // namespace bk
