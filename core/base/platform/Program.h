// This process: its version, its own path, its signals, and how it starts copies of itself.
#pragma once

#include "base/platform/Result.h"

#include <QProcess>

#include <functional>

namespace bk::program {

const char* version();

/// Call once, after the application object exists. From then on stdio carries bytes as they are, a closed pipe is
/// an error like any other, and many files may be open.
void prepare();

/// The absolute path of `bridgekeeper`. A path through a link, to the file or to a folder above it, is preferred when
/// it is on PATH or started this process, because the link survives an upgrade and a versioned folder does not.
QString path();

/// Runs `action` from the event loop on SIGTERM, SIGINT or SIGHUP; on Windows, on Ctrl-C or when the console closes.
void onTermination(std::function<void()> action);

/// Keeps our terminal's Ctrl-C from a copy of this program that has yet to start.
void isolate(QProcess& copy);
/// Has a copy of this program run its onTermination() action.
void terminate(QProcess& copy);

/// Starts a program that outlives us, in the root folder, with no terminal and no descriptor of ours.
Result<> startDetached(const QStringList& command, const QProcessEnvironment& environment);

/// Replaces this process, which keeps its id except on Windows. Returns only on failure, with the cause.
QString replaceWith(const QStringList& command);

/// As in "exited with code 1".
QString describeEnd(const QProcess& process);

bool printsToTerminal();
/// Whether a window can be opened.
bool hasDisplay();

/// Whether the process exists and has not exited.
bool isRunning(qint64 pid);

} // namespace bk::program
