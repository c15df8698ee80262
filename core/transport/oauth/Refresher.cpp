#include "transport/oauth/Refresher.h"

#include "base/platform/Log.h"

namespace bk::auth {
namespace {

/// Some servers answer a refresh token that they no longer know with 500. This much is no passing failure, and with
/// the default backoff a waiting call still has time for a sign-in.
constexpr int lastingFailures = 3;
constexpr Duration lastingTime = 10s;

} // namespace

void Refresher::prepare(QObject* context, Done done)
{
    enqueue({std::nullopt, context, std::move(done)});
}

void Refresher::replace(const QByteArray& rejected, QObject* context, Done done)
{
    enqueue({rejected, context, std::move(done)});
}

void Refresher::whenSaved(std::function<void()> done)
{
    if (isRefreshing_)
        afterSave_.push_back(std::move(done));
    else
        done();
}

bool Refresher::isDue() const
{
    return vault_.credentials().isRefreshDue() && vault_.authorization() != unrefreshed_;
}

bool Refresher::isMet() const
{
    const auto& rejected = jobs_.front().rejected;
    return !isDue() && (!rejected || (!vault_.authorization().isEmpty() && vault_.authorization() != *rejected));
}

void Refresher::enqueue(Job job)
{
    jobs_.push_back(std::move(job));
    if (jobs_.size() == 1)
        run();
}

void Refresher::run()
{
    vault_.catchUp([this](const Result<>& read) {
        if (!read)
            return finish(std::unexpected(Failure::refused(ErrorCode::NeedsLogin, read.error())));
        if (isMet() || vault_.credentials().refreshToken.isEmpty())
            return refresh({});
        vault_.lock([this](const Result<HeldLock>& writeLock) {
            writeLock ? refresh(*writeLock) : giveUp(Failure::notSent(ErrorCode::Unreachable, writeLock.error()));
        });
    });
}

void Refresher::refresh(const HeldLock& writeLock)
{
    if (isMet())
        return finish({});
    const Credentials& credentials = vault_.credentials();
    if (credentials.refreshToken.isEmpty())
        return giveUp(Failure::refused(ErrorCode::NeedsLogin, {}));
    isRefreshing_ = true;
    requestTokens(fetcher_, credentials, {{"grant_type", "refresh_token"}, {"refresh_token", credentials.refreshToken}},
                  [this, writeLock](const Granted& granted) { onGranted(writeLock, granted); });
}

void Refresher::onGranted(const HeldLock& writeLock, const Granted& granted)
{
    if (granted) {
        outage_ = {};
        return vault_.update(writeLock, *granted, [this](const Result<>& saved) {
            if (!saved)
                qCWarning(lcBridge).noquote() << "the new token will not outlast this process:" << saved.error();
            finish({});
        });
    }
    using Kind = GrantError::Kind;
    const Kind kind = granted.error().kind;
    const bool mayPass = kind == Kind::Transient && !keepsFailing();
    const Failure failure{mayPass ? Delivery::NotSent : Delivery::Refused,
                          mayPass ? ErrorCode::Unreachable : ErrorCode::NeedsLogin,
                          "the sign-in could not be renewed, as " + granted.error().message};
    Credentials kept = vault_.credentials();
    if (kind == Kind::InvalidGrant)
        kept.accessToken = kept.refreshToken = QString();
    else if (kind == Kind::InvalidClient && kept.client.port != 0)
        kept.client.port = 0; // No sign-in falls back on this registration.
    else
        return giveUp(failure);
    vault_.update(writeLock, kept, [this, failure](const Result<>&) { giveUp(failure); });
}

/// Counts the failure at hand.
bool Refresher::keepsFailing()
{
    const Instant now = systemClock().now();
    if (outage_.authorization != vault_.authorization())
        outage_ = {vault_.authorization(), now};
    return ++outage_.failures >= lastingFailures && now - outage_.since >= lastingTime;
}

void Refresher::giveUp(const Failure& failure)
{
    unrefreshed_ = vault_.authorization();
    finish(jobs_.front().rejected ? Outcome(std::unexpected(failure)) : Outcome());
}

void Refresher::finish(const Outcome& outcome)
{
    isRefreshing_ = false;
    const auto rejected = jobs_.front().rejected;
    std::deque<Job> finished;
    for (Job& job : std::exchange(jobs_, {}))
        (job.rejected == rejected ? finished : jobs_).push_back(std::move(job));
    if (!jobs_.empty())
        QMetaObject::invokeMethod(&vault_, [this] { run(); }, Qt::QueuedConnection);
    for (const Job& job : finished) {
        if (job.context)
            job.done(outcome);
    }
    for (const auto& done : std::exchange(afterSave_, {}))
        whenSaved(done);
}

} // namespace bk::auth
