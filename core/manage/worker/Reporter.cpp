#include "manage/worker/Reporter.h"

namespace bk {

Reporter::Reporter(control::Hello hello, std::function<Report()> source)
    : hello_(std::move(hello)), source_(std::move(source)), timer_([this] {
          if (const Report report = source_(); channel_ && std::exchange(sent_, report) != report)
              channel_->send(report);
      })
{
}

bool Reporter::attach()
{
    if (channel_)
        return true;
    channel_ = control::Channel::toSupervisor(hello_);
    if (!channel_)
        return false;
    sent_.reset();
    connect(channel_.get(), &control::Channel::received, this, &Reporter::receive);
    connect(channel_.get(), &control::Channel::closed, this, [this](bool deliberate) {
        channel_.reset();
        emit detached(deliberate);
    });
    return true;
}

bool Reporter::catchUp()
{
    if (channel_)
        channel_->stream().readAvailable();
    return channel_ && !channel_->hasHeardQuit();
}

void Reporter::remind(const Entry& entry)
{
    if (channel_)
        channel_->send(control::Assignment{entry});
}

void Reporter::reportSoon()
{
    timer_.ensureStartedIn(10ms);
}

void Reporter::reportNow()
{
    sent_.reset();
    timer_.startIn(0ms);
}

void Reporter::follow(Relay& relay)
{
    const auto send = [this, &relay] {
        if (const Activity news = relay.takeActivity();
            channel_ && news != Activity() && !channel_->stream().isCongested())
            channel_->send(news);
    };
    connect(&relay, &Relay::healthChanged, this, &Reporter::reportSoon);
    connect(&relay, &Relay::activityRecorded, this, [&relay, send] { QTimer::singleShot(500ms, &relay, send); });
    connect(&relay, &Relay::finished, this, send);
}

void Reporter::receive(const control::Packet& packet)
{
    if (const auto* hello = std::get_if<control::Hello>(&packet)) {
        supervisorPid_ = hello->pid;
    } else if (const auto* assignment = std::get_if<control::Assignment>(&packet)) {
        emit assigned(assignment->entry);
        reportSoon();
    } else if (const auto* order = std::get_if<control::Order>(&packet)) {
        emit ordered(*order);
    }
}

} // namespace bk
