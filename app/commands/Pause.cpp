// `pause` and `resume`: one switch above all entries' own.
#include "app/commands/Commands.h"
#include "app/commands/Orders.h"
#include "base/settings/Settings.h"

namespace bk::cli {
namespace {

Exit setPaused(bool paused)
{
    return concludeChange(savePaused(paused),
                          paused ? "Every entry is paused." : "Entries follow their own switches again.");
}

} // namespace

Command pauseCommand()
{
    return {"pause", "Switch every entry off for now", {}, [](const Arguments&) { return setPaused(true); }};
}

Command resumeCommand()
{
    return {"resume", "End a pause", {}, [](const Arguments&) { return setPaused(false); }};
}

} // namespace bk::cli
