#include "base/platform/Autostart.h"

#include "base/platform/Paths.h"
#include "base/platform/Program.h"
#include "base/platform/System.h"

#include <QDir>

namespace bk::autostart {

QString name()
{
    const QString home = paths::customHome();
    return "bridgekeeper" + (home.isEmpty() ? QString() : '-' + paths::digest(home.toUtf8()).left(12));
}

QStringList command()
{
    const QString tray = QString("bridgekeeper-tray") + programSuffix;
    const QFileInfo link(program::path());
    const QDir folder = link.dir().exists(tray) ? link.dir() : QDir(link.canonicalPath());
    QStringList words{folder.filePath(tray)};
    if (const QString home = paths::customHome(); !home.isEmpty())
        words << "--home" << home;
    return words;
}

} // namespace bk::autostart
