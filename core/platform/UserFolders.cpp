#include "platform/UserFolders.h"

#include <QDir>

namespace bk {

UserFolders UserFolders::current()
{
#if defined(Q_OS_WIN)
    constexpr System system = System::Windows;
#elif defined(Q_OS_MACOS)
    constexpr System system = System::MacOs;
#else
    constexpr System system = System::Linux;
#endif
    return {system, QDir::homePath(), QProcessEnvironment::systemEnvironment()};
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
