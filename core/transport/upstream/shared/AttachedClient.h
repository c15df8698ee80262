// One client of a shared server: what it can answer, what it wants to hear, and how much may pile up for it
// while it does not read.
#pragma once

#include "relay/Upstream.h"

#include <map>

namespace bk {

enum class LogLevel { Debug, Info, Notice, Warning, Error, Critical, Alert, Emergency };

/// Nothing for a word that is no level.
std::optional<LogLevel> logLevelIn(const Json& word);

class AttachedClient {
public:
    /// Whether the client has declared what this request of the server needs.
    bool canAnswer(const Message& question) const;
    /// Whether its subscriptions and log level let this notification through.
    bool wants(const Message& notification) const;

    /// Passes on a notification or a question. Returns false when too much has piled up already.
    bool tell(const Message& message, Ticket origin = noTicket);
    /// The same for a notification of a change, which is kept for later instead.
    void announce(const Message& change);
    void answer(Ticket ticket, const Message& reply);
    void setPaused(bool paused);

    Upstream::Listener* listener = nullptr;
    /// Whether it has an upstream session on the current process.
    bool isOpen = false;
    bool hasShakenHands = false;
    Json capabilities;
    Json level;
    /// The resources that it subscribes to, and whether the server has agreed yet.
    std::map<std::string, bool> uris;
    std::function<void()> closed;

private:
    bool isPaused_ = false;
    qsizetype unreadNotificationBytes_ = 0;
    qsizetype unreadReplyBytes_ = 0;
    std::map<std::string, Message> missedChanges_;
};

} // namespace bk
