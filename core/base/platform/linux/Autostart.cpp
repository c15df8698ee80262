#include "base/platform/Autostart.h"

#include "base/platform/Files.h"

#include <QStandardPaths>

namespace bk::autostart {
namespace {

QString desktopFile()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/autostart/" + name()
           + ".desktop";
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
    if (!enabled)
        return removeFile(desktopFile());
    QStringList words;
    for (const QString& word : command())
        words << (word.startsWith("--") ? word : execArgument(word));
    return writePrivateFile(desktopFile(), "[Desktop Entry]\nType=Application\nName=Bridgekeeper\n"
                                           "Comment=Keeps MCP clients connected to their servers\nExec="
                                               + words.join(' ').toUtf8() + '\n');
}

} // namespace bk::autostart
