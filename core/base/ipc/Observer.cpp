#include "base/ipc/Observer.h"

namespace bk {

bool Observer::attach()
{
    if (channel_)
        return true;
    channel_ = control::Channel::toSupervisor({control::Role::Observer});
    if (!channel_)
        return false;
    connect(channel_.get(), &control::Channel::received, this, &Observer::receive);
    connect(channel_.get(), &control::Channel::closed, this, &Observer::detach);
    if (!activity_.entry.isEmpty())
        follow(QString(activity_.entry));
    return true;
}

void Observer::order(const control::Order& order, Completion<> completion)
{
    completions_.push_back(std::move(completion));
    if (channel_)
        channel_->send(order);
    else
        complete(fail("no Supervisor is running; start the tray or `bridgekeeper supervise`"));
}

void Observer::follow(const QString& entry)
{
    activity_ = {.entry = entry};
    order({control::Verb::Follow, entry});
}

void Observer::receive(const control::Packet& packet)
{
    if (const auto* status = std::get_if<Status>(&packet)) {
        status_ = *status;
        emit statusChanged();
    } else if (const auto* activity = std::get_if<Activity>(&packet)) {
        if (activity->entry == activity_.entry) {
            activity_ = *activity;
            emit activityChanged();
        }
    } else if (const auto* done = std::get_if<control::Done>(&packet)) {
        complete(done->error.isEmpty() ? Result<>() : fail(done->error));
    }
}

void Observer::detach(bool deliberate)
{
    channel_.reset();
    status_ = {};
    while (!completions_.empty())
        complete(fail("the Supervisor ended before it answered; try again"));
    emit detached(deliberate);
}

void Observer::complete(const Result<>& result)
{
    if (completions_.empty())
        return;
    const Completion<> completion = std::move(completions_.front());
    completions_.pop_front();
    if (completion)
        completion(result);
}

} // namespace bk
