#include "relay/Relay.h"

#include "relay/filters/catalogue/CatalogueFilter.h"
#include "relay/filters/hiding/HidingFilter.h"
#include "relay/filters/pager/PagerFilter.h"
#include "relay/filters/recording/Recorders.h"
#include "relay/filters/safety/SafetyFilter.h"
#include "relay/filters/stateloss/StateLossFilter.h"

namespace bk {
namespace {

/// The first link of the chain, which hands the server's messages to the client.
class ClientEnd final : public Filter {
public:
    ClientEnd(Context& context, Downstream& downstream) : Filter(context), downstream_(downstream) {}
    void onServerMessage(const Message& message) override { downstream_.send(message); }

private:
    Downstream& downstream_;
};

} // namespace

template <class Type, class... Arguments>
Type& Relay::add(Arguments&&... arguments)
{
    append(std::make_unique<Type>(context_, std::forward<Arguments>(arguments)...));
    return static_cast<Type&>(*chain_.back());
}

Relay::Relay(RelayParts parts)
    : context_(parts.clock, std::move(parts.policy), [this](Instant time) { emit tickWanted(time); }),
      downstream_(std::move(parts.downstream))
{
    const auto activity = [this]() -> Activity& { return unreportedActivity(); };
    add<ClientEnd>(*downstream_);
    add<CallRecorder>(activity);
    add<PagerFilter>(std::move(parts.results));
    add<HidingFilter>();
    add<ToolRecorder>(activity);
    if (parts.makeUpstreamFilter)
        append(parts.makeUpstreamFilter(context_));
    add<CatalogueFilter>();
    add<SafetyFilter>();
    add<StateLossFilter>();
    session_ = &add<Session>(static_cast<Session::Host&>(*this), std::move(parts.upstream), parts.breaker, parts.seed);
}

/// A request that is destroyed gets an error, which passes the filters before the one that held it.
Relay::~Relay()
{
    blockSignals(true);
    while (!chain_.empty())
        chain_.pop_back();
}

void Relay::start()
{
    tick();
    downstream_->open(*this);
}

void Relay::tick()
{
    context_.clearAlarm();
    for (const auto& filter : chain_)
        filter->onTick();
}

void Relay::setPolicy(Policy policy)
{
    const Policy before = std::exchange(context_.policy, std::move(policy));
    for (const auto& filter : chain_)
        filter->onPolicyChange(before);
}

Activity Relay::takeActivity()
{
    return std::exchange(activity_, {}).value_or(Activity());
}

void Relay::reconnectNow()
{
    if (session_->health().state == State::Reconnecting)
        session_->retryNow();
}

void Relay::terminate()
{
    isTerminated_ = true;
    inputEnded();
}

void Relay::abort(bool isClean)
{
    isClean_ = isClean_ && isClean;
    session_->end(WindDown::Goal::Abort, Patience::Now);
}

void Relay::requested(Request request)
{
    emit requestArrived();
    if (request.method() == Method::Initialize)
        context_.handshake = request.message.params().isObject() ? request.message.params() : "{}"_json;
    chain_.front()->onRequest(std::move(request));
}

void Relay::notified(const Message& message)
{
    chain_.front()->onClientMessage(message);
}

void Relay::inputEnded()
{
    session_->noteClientLeaving();
    session_->end(WindDown::Goal::Drain);
}

void Relay::serverStateChanged(const ServerState& state)
{
    for (const auto& filter : chain_)
        filter->onServerState(state);
}

void Relay::sessionFinished(bool wasCutShort)
{
    isClean_ = isClean_ && !(wasCutShort && isTerminated_);
    downstream_->close([this] { closeSide(); });
}

void Relay::append(std::unique_ptr<Filter> filter)
{
    if (!chain_.empty())
        chain_.back()->linkTo(*filter);
    chain_.push_back(std::move(filter));
}

Activity& Relay::unreportedActivity()
{
    if (!activity_) {
        activity_.emplace();
        emit activityRecorded();
    }
    return *activity_;
}

void Relay::closeSide()
{
    if (--openSides_ == 0)
        emit finished(isClean_);
}

} // namespace bk
