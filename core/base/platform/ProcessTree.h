// A program and all that it starts, which end with their owner however that dies.
// On Linux and macOS this is a process group with a keeper, and on Windows a Job Object.
#pragma once

#include "base/platform/Descriptor.h"

#include <QProcess>

#include <memory>

namespace bk {

class ProcessTree {
public:
    /// A wait before the signal helps only a program that exits when its stdin closes.
    enum class Grace { ForClosedInput, None };

    struct Stdio {
        const Descriptor& input;
        const Descriptor& output;
        const Descriptor& errors;
    };

    /// Starts `process`, which has its folder and environment already. `command` begins with the program's path.
    static Result<std::unique_ptr<ProcessTree>> start(QProcess& process, const QStringList& command, const Stdio& stdio,
                                                      Grace grace);

    /// Nothing of the tree is left 4 s later.
    virtual ~ProcessTree() = default;

    /// Has the tree end within 4 s, as gently as it allows.
    virtual void beginStop() = 0;
    /// Tells it to end now.
    virtual void terminate() = 0;
    virtual void kill() = 0;
};

} // namespace bk
