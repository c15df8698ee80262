// What a server offers: its handshake and lists, as the catalogue has them and as the client was last told.
#pragma once

#include "relay/Context.h"

#include <map>

namespace bk {

class Listings {
public:
    explicit Listings(Context& context) : context_(context) {}

    /// Takes in the server's own result.
    void learn(const Message& request, const Json& result);
    /// Notes that the server has no such method, so that asking again need not start it.
    void learnUnknown(const Message& request);
    Json recall(const Message& request) const;
    /// What the server said to this less than a day ago.
    std::optional<Message> freshReply(const Message& request) const;
    /// A handshake or list with nothing in it.
    static Json placeholder(const Message& request, const QString& server);

    /// Notes what the client is told, and returns it with `listChanged` advertised.
    Json show(const Message& request, const Json& result);
    /// The notification that is due if `result` is not what the client was told.
    std::optional<Message> compare(const Message& request, const Json& result);
    /// The lists that the client has read.
    std::vector<Message> requestsShown() const;
    void forgetShown() { shown_.clear(); }

private:
    struct Shown {
        Message request;
        Json result;
    };

    Catalogue* catalogue() const { return context_.policy.catalogue.get(); }
    std::string keyOf(const Message& request) const;

    Context& context_;
    std::map<std::string, Shown> shown_;
};

} // namespace bk
