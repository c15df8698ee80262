#include "base/platform/ProcessTree.h"

#include "base/platform/posix/Keeper.h"
#include "base/platform/posix/Posix.h"

#include <array>
#include <csignal>

namespace bk {
namespace {

class ProcessGroup final : public ProcessTree {
public:
    ProcessGroup(std::unique_ptr<Keeper> keeper, qint64 group) : keeper_(std::move(keeper)), group_(group)
    {
        keeper_->rememberGroup(group);
    }

    void beginStop() override { keeper_.reset(); }
    void terminate() override { send(SIGTERM); }
    void kill() override { send(SIGKILL); }

private:
    void send(int signal) const
    {
        if (group_ > 0)
            ::kill(static_cast<pid_t>(-group_), signal);
    }

    std::unique_ptr<Keeper> keeper_;
    qint64 group_;
};

} // namespace

Result<std::unique_ptr<ProcessTree>> ProcessTree::start(QProcess& process, const QStringList& command,
                                                        const Stdio& stdio, Grace grace)
{
    auto keeper = std::make_unique<Keeper>(grace);
    if (const auto kept = keeper->start(); !kept)
        return fail(kept.error());
    const std::array ends{stdio.input.get(), stdio.output.get(), stdio.errors.get()};
    process.setChildProcessModifier([ends, keeper = keeper.get()] {
        keeper->watchOwnGroup();
        for (size_t number = 0; number < ends.size(); ++number)
            ::dup2(ends[number], static_cast<int>(number));
        posix::restoreInChild();
    });
    process.start(command.first(), command.sliced(1));
    return std::make_unique<ProcessGroup>(std::move(keeper), process.processId());
}

} // namespace bk
