#include "platform/Autostart.h"

#include "platform/Paths.h"
#include "platform/Program.h"

#include <QFileInfo>

namespace bk::autostart {

QString name()
{
    const QString home = paths::customHome();
    return "bridgekeeper" + (home.isEmpty() ? QString() : '-' + paths::digest(home.toUtf8()).left(12));
}

QStringList command()
{
    const QString besideLink = program::path() + "-tray";
    QStringList words{QFileInfo::exists(besideLink) ? besideLink
                                                    : QFileInfo(program::path()).canonicalFilePath() + "-tray"};
    if (const QString home = paths::customHome(); !home.isEmpty())
        words << "--home" << home;
    return words;
}

} // namespace bk::autostart
