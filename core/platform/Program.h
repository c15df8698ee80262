// This process: its version, its own path, its signals, and how it starts copies of itself.
#pragma once

#include "platform/Descriptor.h"

#include <QProcess>

#include <functional>

namespace bk::program {

const char* version();

/// Call once, after the application object exists. Ignores SIGPIPE and lifts the limit on open files.
void prepare();
/// Undoes prepare() between fork and exec, so that a child starts as its own parent would have started it.
void restoreInChild();

/// The absolute path of `bridgekeeper`. A link on PATH, or the one that started us, wins over the versioned folder
/// that it points into, because the link survives an upgrade.
QString path();

/// Runs `action` from the event loop on SIGTERM, SIGINT or SIGHUP.
void onTermination(std::function<void()> action);

/// Starts a program in a session of its own, in `/`, with no descriptor of ours but `input` as its stdin.
Result<> startDetached(const QStringList& command, const QProcessEnvironment& environment,
                       const Descriptor& input = {});

/// Replaces this process, keeping its id. Returns only on failure, with the cause.
QString replaceWith(const QStringList& command);

/// As in "exited with code 1".
QString describeEnd(const QProcess& process);

bool printsToTerminal();

/// Whether the process exists and has not exited.
bool isRunning(qint64 pid);

} // namespace bk::program
