#include "platform/Autostart.h"

#include "platform/Files.h"
#include "platform/Paths.h"
#include "platform/Program.h"

#include <QFileInfo>
#include <QStandardPaths>

namespace bk::autostart {
namespace {

/// Each home has its own, so that trying Bridgekeeper in a scratch one leaves the user's choice alone.
QString desktopFile()
{
    const QString home = paths::customHome();
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/autostart/bridgekeeper"
           + (home.isEmpty() ? QString() : '-' + paths::digest(home.toUtf8()).left(12)) + ".desktop";
}

/// The Desktop Entry specification escapes an argument for Exec, and the result again as a string value.
QString execArgument(QString argument)
{
    for (const char special : {'\\', '"', '`', '$'})
        argument.replace(special, QString('\\') + special);
    return '"' + argument.replace('\\', R"(\\)").replace('\n', R"(\n)").replace('%', "%%") + '"';
}

} // namespace

bool isEnabled()
{
    // A desktop's own settings switch an entry off in one of these ways.
    const auto text = readFile(desktopFile(), 1 << 20);
    return text && !text->contains("\nHidden=true") && !text->contains("\nX-GNOME-Autostart-enabled=false");
}

Result<> setEnabled(bool enabled)
{
    if (!enabled) {
        QFile file(desktopFile());
        if (file.exists() && !file.remove())
            return fail(QString("cannot remove %1: %2").arg(file.fileName(), file.errorString()));
        return {};
    }
    const QString besideLink = program::path() + "-tray";
    const QString tray =
        QFileInfo::exists(besideLink) ? besideLink : QFileInfo(program::path()).canonicalFilePath() + "-tray";
    QString command = execArgument(tray);
    if (const QString home = paths::customHome(); !home.isEmpty())
        command += " --home " + execArgument(home);
    return writePrivateFile(desktopFile(), "[Desktop Entry]\nType=Application\nName=Bridgekeeper\n"
                                           "Comment=Keeps MCP clients connected to their servers\nExec="
                                               + command.toUtf8() + '\n');
}

} // namespace bk::autostart
