// Keeps a vault's access token usable without the user. However many calls and processes need a new token at once,
// the refresh token is presented once.
#pragma once

#include "relay/Failure.h"
#include "transport/oauth/Grants.h"
#include "transport/oauth/Vault.h"

#include <QPointer>

#include <deque>

namespace bk::auth {

class Refresher {
public:
    /// The cause is NeedsLogin when only the user can help, and Unreachable when time may.
    using Outcome = std::expected<void, Failure>;
    using Done = std::function<void(const Outcome&)>;

    Refresher(HttpClient& client, const Resource& resource, Vault& vault) : fetcher_(client, resource), vault_(vault) {}

    /// Whether prepare() has something to do.
    bool isBehind() const { return vault_.isStale() || isDue(); }
    /// Catches up with the store, and refreshes a token that is about to expire. If that fails, the token is still
    /// worth a try, so only a store that cannot be read is an error.
    void prepare(QObject* context, Done done);
    /// Gets another token than the one in the `rejected` header.
    void replace(const QByteArray& rejected, QObject* context, Done done);
    /// To end the process during a refresh would lose a rotated token.
    void whenSaved(std::function<void()> done);

private:
    struct Job {
        std::optional<QByteArray> rejected;
        QPointer<QObject> context;
        Done done;
    };

    bool isDue() const;
    bool isMet() const;
    void enqueue(Job job);
    void run();
    void refresh(const HeldLock& writeLock);
    void onGranted(const HeldLock& writeLock, const Granted& granted);
    bool keepsFailing();
    void giveUp(const Failure& failure);
    void finish(const Outcome& outcome);

    Fetcher fetcher_;
    Vault& vault_;
    /// The first one is running.
    std::deque<Job> jobs_;
    /// The header whose early refresh has failed.
    QByteArray unrefreshed_;
    /// How often, and since when, the refresh of this header has met an outage.
    struct Outage {
        QByteArray authorization;
        Instant since;
        int failures = 0;
    } outage_;
    bool isRefreshing_ = false;
    std::vector<std::function<void()>> afterSave_;
};

} // namespace bk::auth
