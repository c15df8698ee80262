#include "app/commands/Probing.h"

#include "base/platform/Program.h"

namespace bk::cli {

Exit runProbe(const QString& entry, const std::function<void(Probe&)>& use)
{
    const auto made = Probe::forEntry(entry);
    if (!made)
        return refuse(made.error());
    Probe& probe = **made;
    program::onTermination([&probe] { closeAndLeave(probe, refuse("interrupted")); });
    probe.open([&](const Result<>& opened) { opened ? use(probe) : closeAndLeave(probe, refuse(opened.error())); });
    return runEventLoop();
}

void closeAndLeave(Probe& probe, Exit code)
{
    probe.close([code] { leave(code); });
}

} // namespace bk::cli
