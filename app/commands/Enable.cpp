// `enable` and `disable`: an entry's switch.
#include "app/commands/Commands.h"
#include "app/commands/Orders.h"
#include "base/settings/Settings.h"

namespace bk::cli {
namespace {

Exit switchEntry(const Arguments& arguments, bool enabled)
{
    const QString name = arguments.value("NAME");
    return concludeChange(saveEnabled(name, enabled), QString("\"%1\" is %2.").arg(name, enabled ? "on" : "off"));
}

} // namespace

Command enableCommand()
{
    const auto run = [](const Arguments& arguments) { return switchEntry(arguments, true); };
    return {"enable", "Switch an entry on", {entryName}, run};
}

Command disableCommand()
{
    const auto run = [](const Arguments& arguments) { return switchEntry(arguments, false); };
    return {"disable", "Switch an entry off; its clients stay attached", {entryName}, run};
}

} // namespace bk::cli
