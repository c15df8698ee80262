// What a Linux desktop has by convention: its folders, its openers and its session's variables.
#include "base/platform/Native.h"
#include "base/platform/posix/Posix.h"

#include <QFileInfo>

namespace bk {

native::OwnFolders native::ownFolders()
{
    return {.settings = "/.config/bridgekeeper",
            .state = "/.local/state/bridgekeeper",
            .cache = "/.cache/bridgekeeper",
            .logs = "/.local/state/bridgekeeper/logs"};
}

QList<QStringList> native::desktopOpeners(const QProcessEnvironment& environment)
{
    // With no display these would start a text browser that nobody sees.
    if (environment.value("DISPLAY").isEmpty() && environment.value("WAYLAND_DISPLAY").isEmpty())
        return {};
    return {{"xdg-open"}, {"gio", "open"}, {"x-www-browser"}};
}

QProcessEnvironment posix::loginDefaults()
{
    QProcessEnvironment environment;
    environment.insert("PATH", "/usr/local/bin:/usr/bin:/bin");
    if (const QString folder = QString("/run/user/%1").arg(::getuid()); QFileInfo::exists(folder))
        environment.insert("XDG_RUNTIME_DIR", folder);
    return environment;
}

const char* posix::sessionVariablesCommand()
{
    return "systemctl --user show-environment";
}

} // namespace bk
