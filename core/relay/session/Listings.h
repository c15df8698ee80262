// What a server offers: its handshake and lists. Knows what the client was last told, which tools are
// read-only, and what to say for a server that cannot speak for itself.
#pragma once

#include "base/protocol/Message.h"
#include "relay/Catalogue.h"

#include <map>
#include <set>

namespace bk {

class Listings {
public:
    /// Whether the reply to this method describes the server.
    static bool covers(Method method);

    void useCatalogue(Catalogue* catalogue) { catalogue_ = catalogue; }
    /// For lists that a worker has already fitted to the client, which no other client may get.
    void keepClientsApart(bool keeps) { keepsClientsApart_ = keeps; }
    /// Starts afresh for a client's `initialize`.
    void begin(const Json& handshakeParams);

    /// Takes in the server's own result.
    void learn(const Message& request, const Json& result);
    /// Notes that the server has no such method, so that asking again need not start it.
    void learnUnknown(const Message& request);
    /// Notes what the client is told, and returns it with `listChanged` advertised.
    Json show(const Message& request, const Json& result);
    /// The notification that is due if `result` is not what the client was told.
    std::optional<Message> compare(const Message& request, const Json& result);
    /// The lists that the client has read.
    std::vector<Message> requestsShown() const;

    Json recall(const Message& request) const;
    /// What the server said to this less than a day ago.
    std::optional<Message> freshReply(const Message& request) const;
    /// A handshake or list with nothing in it.
    static Json placeholder(const Message& request, const QString& server);

    /// Whether the server has asked this kind of client for its roots, in this process or an earlier one.
    bool asksForRoots() const;
    void noteRootsQuestion();

    bool isReadOnly(const std::string& tool) const { return readOnlyTools_.contains(tool); }
    /// The marks hold only for the list that they came from.
    void forgetMarks() { readOnlyTools_.clear(); }

private:
    struct Shown {
        Message request;
        Json result;
    };

    std::string keyOf(const Message& request) const;

    Catalogue* catalogue_ = nullptr;
    std::string client_;
    std::string clientName_;
    bool asksForRoots_ = false;
    bool keepsClientsApart_ = false;
    std::map<std::string, Shown> shown_;
    std::set<std::string> readOnlyTools_;
};

} // namespace bk
