#include "base/platform/posix/Keeper.h"

#include "base/platform/Log.h"
#include "base/platform/posix/Posix.h"

#include <sys/socket.h>

#include <array>
#include <charconv>

namespace bk {
namespace {

/// A shell, because it takes a tenth of the memory of a copy of this program.
/// Its arguments are the signals that it waits before.
constexpr const char* keeperScript = R"(read -r group || exit
read -r never_sent
[ "$1" = TERM ] || kill -s TERM -- "-$group"
for signal; do
    for tenth in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20; do
        kill -s 0 -- "-$group" || exit
        sleep 0.1
    done
    kill -s $signal -- "-$group"
done)";

} // namespace

Result<> Keeper::start()
{
    auto [ours, theirs] = posix::openSocketPair();
    if (!ours)
        return fail("cannot start a keeper: " + qt_error_string());
    socket_ = ours.get();
    line_ = std::make_unique<Stream>(std::move(ours));
    QObject::connect(line_.get(), &Stream::inputEnded, [this] {
        if (group_ == 0)
            return;
        if (const auto started = start())
            watchGroup(group_);
        else
            qCWarning(lcBridge).noquote() << started.error();
    });
    QProcessEnvironment environment;
    environment.insert("PATH", "/usr/bin:/bin:" + qEnvironmentVariable("PATH"));
    const QStringList shell{"/bin/sh", "-c", keeperScript, "bridgekeeper-keeper"};
    const QStringList delayed = grace_ == Grace::None ? QStringList{"KILL"} : QStringList{"TERM", "KILL"};
    return posix::startDetached(shell + delayed, environment, theirs);
}

void Keeper::watchOwnGroup() const
{
    watchGroup(::setsid());
}

void Keeper::watchGroup(qint64 group) const
{
    std::array<char, 24> line{};
    char* end = std::to_chars(line.data(), &line.back(), group).ptr;
    *end++ = '\n';
    ::send(socket_, line.data(), static_cast<size_t>(end - line.data()), MSG_NOSIGNAL);
}

} // namespace bk
