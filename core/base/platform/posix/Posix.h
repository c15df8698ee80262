// What the files of this folder build on, which is mostly the calls in which linux/ and macos/ differ.
#pragma once

#include "base/platform/Descriptor.h"
#include "base/platform/Time.h"

#include <QProcessEnvironment>

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <ctime>
#include <functional>
#include <optional>

namespace bk::posix {

/// Repeats a call that a signal cut short, as the end of any child does where Qt learns of it from SIGCHLD.
template <class Call>
auto uninterrupted(Call call)
{
    auto result = call();
    while (result < 0 && errno == EINTR)
        result = call();
    return result;
}

// No program that we start inherits these descriptors. After a failure they are empty, and errno has the cause.

struct Pipe {
    Descriptor readEnd;
    Descriptor writeEnd;
};
Pipe openPipe();
/// Both ends block.
std::array<Descriptor, 2> openSocketPair();
/// A stream socket that does not block.
Descriptor openSocket(int family);
Descriptor acceptFrom(const Descriptor& listener);

qsizetype unreadBytes(const Descriptor& input);
std::optional<uid_t> userOfPeer(const Descriptor& socket);

/// Calls `use` with a path of under 50 bytes that leads to `folder`, and lasts as long as the call.
Result<> withShortPathTo(const QString& folder, const std::function<Result<>(const QByteArray&)>& use);

/// The two drift apart by the time that the machine sleeps, and by nothing else.
clockid_t clockThatCountsSleep();
clockid_t clockThatSkipsSleep();
Duration readClock(clockid_t clock);

// These become readable at the event, and reading them does not block. Empty where a sandbox forbids them.

/// Also readable at some other times. Once it has been read, renewWakeWatch() makes it wait again.
Descriptor watchWaking();
void renewWakeWatch(const Descriptor& watch);
Descriptor watchNetwork();

timespec changeTimeOf(const struct stat& file);

/// The highest limit on open files that setrlimit() accepts.
rlim_t maxOpenFiles(rlim_t hardLimit);
/// Safe between fork and exec.
void closeFrom(int lowest);

/// Undoes program::prepare() between fork and exec, so that a child starts as its own parent would have started it.
void restoreInChild();
/// As program::startDetached(), with `input` as the program's stdin.
Result<> startDetached(const QStringList& command, const QProcessEnvironment& environment, const Descriptor& input);

/// What a login gives its shell besides the user's name, home and shell.
QProcessEnvironment loginDefaults();
/// A shell command that prints the desktop session's variables, one on each line.
const char* sessionVariablesCommand();

} // namespace bk::posix
