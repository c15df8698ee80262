#include "ui/SupervisorHost.h"

#include "base/platform/Files.h"
#include "base/platform/Program.h"
#include "manage/supervisor/Supervisor.h"

namespace bk::ui {
namespace {

/// Another process holds the Supervisor's lock, and is about to listen or to exit.
constexpr Duration handoverPause = 200ms;
constexpr Duration failurePause = 5s;

} // namespace

SupervisorHost::SupervisorHost(Observer& observer) : observer_(observer), program_(fileIdentity(program::path()))
{
    connect(&observer, &Observer::detached, this, &SupervisorHost::followDetachment);
    nextTry_.startIn(0ms);
}

SupervisorHost::~SupervisorHost() = default;

void SupervisorHost::quit()
{
    if (isHosting() || !observer_.isAttached())
        leave();
    else
        observer_.order({control::Verb::Quit}, [this](const Result<>&) { leave(); });
}

void SupervisorHost::leave()
{
    nextTry_.stop();
    disconnect(&observer_, nullptr, this, nullptr);
    if (isHosting())
        supervisor_->quit();
    else
        emit finished(false);
}

void SupervisorHost::attachOrHost()
{
    if (observer_.attach())
        return;
    if (!isHosting()) {
        auto started = Supervisor::start();
        if (!started) {
            nextTry_.startIn(failurePause);
            if (std::exchange(lastError_, started.error()) != started.error())
                emit failed(lastError_);
            return;
        }
        supervisor_ = std::move(*started);
        if (isHosting())
            connect(supervisor_.get(), &Supervisor::finished, this, &SupervisorHost::finished);
    }
    lastError_.clear();
    if (!observer_.attach())
        nextTry_.startIn(handoverPause);
}

void SupervisorHost::followDetachment(bool deliberate)
{
    // After an upgrade this process is outdated too, so it restarts instead of hosting a Supervisor.
    const QByteArray installed = fileIdentity(program::path());
    if (!deliberate && !isHosting() && !installed.isEmpty() && installed != program_)
        emit finished(true);
    else if (!deliberate)
        nextTry_.startIn(0ms);
    else if (!isHosting()) // Our own says when its workers have ended.
        leave();
}

} // namespace bk::ui
