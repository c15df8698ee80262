#include "base/platform/Autostart.h"

#include "base/platform/Paths.h"
#include "base/platform/WindowsCommand.h"
#include "base/platform/windows/Win32.h"

#include <array>

namespace bk::autostart {
namespace {

constexpr const wchar_t* runKey = LR"(Software\Microsoft\Windows\CurrentVersion\Run)";
constexpr const wchar_t* approvalKey = LR"(Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run)";
constexpr size_t maxRunCommandLength = 260;

/// The registry does not move with USERPROFILE, so a scratch one gets a value of its own too.
std::wstring valueName()
{
    const bool isOwnProfile = QDir(paths::userHome()) == QDir::home();
    return (isOwnProfile ? name() : name() + '-' + paths::digest(paths::userHome().toUtf8()).left(12)).toStdWString();
}

Result<> outcomeOf(LSTATUS status)
{
    if (status == ERROR_SUCCESS || status == ERROR_FILE_NOT_FOUND)
        return {};
    return fail("cannot change the programs that start at login: " + qt_error_string(status));
}

} // namespace

bool isEnabled()
{
    const std::wstring value = valueName();
    // Task Manager switches an entry off with an odd first byte.
    std::array<BYTE, 16> approval{};
    DWORD size = approval.size();
    ::RegGetValueW(HKEY_CURRENT_USER, approvalKey, value.c_str(), RRF_RT_REG_BINARY | RRF_ZEROONFAILURE, nullptr,
                   approval.data(), &size);
    return approval[0] % 2 == 0
           && ::RegGetValueW(HKEY_CURRENT_USER, runKey, value.c_str(), RRF_RT_REG_SZ, nullptr, nullptr, nullptr)
                  == ERROR_SUCCESS;
}

Result<> setEnabled(bool enabled)
{
    const std::wstring value = valueName();
    ::RegDeleteKeyValueW(HKEY_CURRENT_USER, approvalKey, value.c_str());
    if (!enabled)
        return outcomeOf(::RegDeleteKeyValueW(HKEY_CURRENT_USER, runKey, value.c_str()));
    const std::wstring line = windowsCommand::lineFor(command()).toStdWString();
    if (line.size() > maxRunCommandLength)
        return fail(QString("Windows starts no command of over %1 characters at login; give Bridgekeeper and its "
                            "home shorter paths")
                        .arg(maxRunCommandLength));
    return outcomeOf(::RegSetKeyValueW(HKEY_CURRENT_USER, runKey, value.c_str(), REG_SZ, line.c_str(),
                                       static_cast<DWORD>((line.size() + 1) * sizeof(wchar_t))));
}

} // namespace bk::autostart
