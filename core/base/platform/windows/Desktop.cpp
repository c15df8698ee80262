// What Windows has by convention: the user's folders, its opener and a login's variables.
#include "base/platform/Environment.h"
#include "base/platform/LoginShell.h"
#include "base/platform/Native.h"
#include "base/platform/windows/Win32.h"

#include <QTimer>

#include <userenv.h>

namespace bk {

/// Not under AppData, of which a client from the Microsoft Store may give its servers a private copy.
native::OwnFolders native::ownFolders()
{
    constexpr const char* own = "/.bridgekeeper";
    return {.settings = own, .state = own, .cache = "/.bridgekeeper/cache", .logs = "/.bridgekeeper/logs"};
}

QList<QStringList> native::desktopOpeners(const QProcessEnvironment& /*environment*/)
{
    return {QStringList{win32::systemProgram("rundll32.exe"), "url.dll,FileProtocolHandler"}};
}

QProcessEnvironment win32::loginEnvironment()
{
    HANDLE opened = nullptr;
    ::OpenProcessToken(::GetCurrentProcess(), TOKEN_QUERY | TOKEN_DUPLICATE | TOKEN_IMPERSONATE, &opened);
    const Descriptor token = owned(opened);
    void* block = nullptr;
    if (!token || !::CreateEnvironmentBlock(&block, opened, FALSE))
        return QProcessEnvironment::systemEnvironment();
    QStringList assignments;
    for (auto* next = static_cast<const wchar_t*>(block); *next != 0; next += std::wcslen(next) + 1)
        assignments += QString::fromWCharArray(next);
    ::DestroyEnvironmentBlock(block);
    return withAssignments({}, assignments);
}

/// Installers put their folders on the PATH in the registry, so no shell need be asked.
void askLoginEnvironment(QObject* context, const std::function<void(const QProcessEnvironment&)>& done)
{
    QTimer::singleShot(0, context, [done] { done(win32::loginEnvironment()); });
}

} // namespace bk
