// The calls in which Linux and macOS differ. Each has its own folder for them.
#pragma once

#include "platform/Descriptor.h"

#include <QProcessEnvironment>

#include <sys/resource.h>
#include <sys/stat.h>

#include <array>
#include <ctime>
#include <functional>
#include <optional>

namespace bk::posix {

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

std::optional<uid_t> userOfPeer(const Descriptor& socket);

/// Calls `use` with a path of under 50 bytes that leads to `folder`, and lasts as long as the call.
Result<> withShortPathTo(const QString& folder, const std::function<Result<>(const QByteArray&)>& use);

/// The TCP option for the idle time before the first keep-alive probe.
int keepAliveIdleOption();

clockid_t clockThatCountsSleep();
timespec changeTimeOf(const struct stat& file);

/// The highest limit on open files that setrlimit() accepts.
rlim_t mostOpenFiles(rlim_t hardLimit);
/// Safe between fork and exec.
void closeFrom(int lowest);

/// What a login gives its shell besides the user's name, home and shell.
QProcessEnvironment loginDefaults();
/// A shell command that prints the desktop session's variables, one on each line.
const char* sessionVariablesCommand();

} // namespace bk::posix
