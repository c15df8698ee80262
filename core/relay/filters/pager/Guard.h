// Stands between a client and its session: hides tools, and turns results that are too large into pages.
#pragma once

#include "base/protocol/ToolPages.h"
#include "relay/Profile.h"
#include "relay/filters/pager/ResultStore.h"
#include "relay/filters/pager/ToolList.h"

#include <unordered_map>

namespace bk {

struct GuardConfig {
    /// How errors name the server.
    QString server;
    /// The entry's name, if there is an entry.
    QString name;
    ToolGlobs filter;
    /// The largest result that passes untouched; 0 turns paging off. Without a value, the profile decides.
    std::optional<qsizetype> budget;
    /// When it is null, the client's name decides.
    const Profile* profile = nullptr;
    /// An adapter's pages are smaller, and its resources are paged too.
    bool isAdapter = false;
    /// Without one, nothing is paged.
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

    const Profile& profileFor(const Message& request) const;
    qsizetype budgetFor(const Message& request) const;
    bool isPaging(const Message& request) const { return budgetFor(request) > 0; }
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
    /// The name in the client's `initialize`.
    QString clientName_;
    /// By the id that the session knows.
    std::unordered_map<std::string, Watched> watched_;
    quint64 lastOwnId_ = 0;
};

} // namespace bk
