#include "base/platform/UserFolders.h"

#include "base/platform/Paths.h"

#include <QDir>

namespace bk {

UserFolders UserFolders::current()
{
    return {thisSystem, paths::userHome(), QProcessEnvironment::systemEnvironment()};
}

QString UserFolders::variable(const char* name, const QString& fallback) const
{
    const QString value = environment.value(name);
    return value.isEmpty() ? fallback : QDir(value).absolutePath();
}

QString UserFolders::applicationSettings() const
{
    switch (system) {
    case System::Linux: return variable("XDG_CONFIG_HOME", home + "/.config");
    case System::MacOs: return home + "/Library/Application Support";
    case System::Windows: return variable("APPDATA", home + "/AppData/Roaming");
    }
    Q_UNREACHABLE();
}

QString UserFolders::dotConfig() const
{
    return system == System::MacOs ? home + "/.config" : applicationSettings();
}

} // namespace bk
