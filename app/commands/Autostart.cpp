#include "base/platform/Autostart.h"

#include "app/commands/Commands.h"

namespace bk::cli {
namespace {

Exit runAutostart(const Arguments& arguments)
{
    const QString wanted = arguments.value("STATE");
    if (arguments.has("STATE") && wanted != "on" && wanted != "off")
        return refuse(QString("autostart '%1': it must be on or off").arg(wanted), Exit::Usage);
    const Result<> changed = wanted.isEmpty() ? Result<>() : autostart::setEnabled(wanted == "on");
    return conclude(changed,
                    autostart::isEnabled() ? "The tray starts at login." : "The tray does not start at login.");
}

} // namespace

Command autostartCommand()
{
    return {"autostart",
            "Show or set whether the tray starts at login",
            {{"STATE", "on or off", Parameter::Takes::OptionalValue}},
            runAutostart};
}

} // namespace bk::cli
