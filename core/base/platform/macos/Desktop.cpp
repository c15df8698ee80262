// What macOS has by convention: its folders, its opener and a login's variables.
#include "base/platform/Native.h"
#include "base/platform/posix/Posix.h"

#include <QFile>

#include <climits>

namespace bk {

native::OwnFolders native::ownFolders()
{
    constexpr const char* support = "/Library/Application Support/Bridgekeeper";
    return {.settings = support,
            .state = support,
            .cache = "/Library/Caches/Bridgekeeper",
            .logs = "/Library/Logs/Bridgekeeper"};
}

QList<QStringList> native::desktopOpeners(const QProcessEnvironment& /*environment*/)
{
    return {QStringList{"/usr/bin/open"}};
}

QProcessEnvironment posix::loginDefaults()
{
    QProcessEnvironment environment;
    environment.insert("PATH", "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin");
    if (std::array<char, PATH_MAX> folder{}; ::confstr(_CS_DARWIN_USER_TEMP_DIR, folder.data(), folder.size()) > 0)
        environment.insert("TMPDIR", QFile::decodeName(folder.data()));
    return environment;
}

/// A program finds the desktop through the Mach ports that it inherits, and needs no variable for it.
const char* posix::sessionVariablesCommand()
{
    return "true";
}

} // namespace bk
