// Stands between a client and its session: hides tools, and turns results that are too large into pages.
#pragma once

#include "guard/ResultStore.h"
#include "guard/ToolList.h"
#include "protocol/ToolPages.h"

#include <unordered_map>

namespace bk {

struct GuardConfig {
    /// How errors name the server.
    QString server;
    /// The entry's name, if there is an entry.
    QString name;
    ToolFilter filter;
    /// The largest reply line that passes untouched; 0 turns paging off.
    qsizetype budget = 0;
    bool pagesResources = false;
    /// Needed unless paging is off.
    std::shared_ptr<ResultStore> store;
};

class Guard {
public:
    Guard(GuardConfig config, MessageSink toSession, MessageSink toClient);

    void configure(GuardConfig config);
    void fromClient(const Message& message);
    /// Returns whether the client got a page in place of the message.
    bool fromSession(const Message& message);

private:
    /// A request whose reply may need a change.
    struct Watched {
        Message request;
        ToolPages pages;
    };

    bool isPaging() const { return config_.budget > 0; }
    bool answerCall(const Message& call);
    void cancel(const Message& cancellation);
    void gatherTools(Watched list, const Message& reply);
    std::optional<Message> firstPage(const Message& request, const Message& reply);
    Message refusal(const Message& request, const QString& why) const;
    PageFrame frameFor(const Message& request) const;

    GuardConfig config_;
    MessageSink toSession_;
    MessageSink toClient_;
    ToolList tools_;
    /// By the id that the session knows.
    std::unordered_map<std::string, Watched> watched_;
    quint64 lastOwnId_ = 0;
};

} // namespace bk
