#include "base/platform/windows/Win32.h"

#include <aclapi.h>
#include <sddl.h>

#include <array>

namespace bk {
namespace {

QString textOf(PSID user)
{
    wchar_t* text = nullptr;
    const QString id = ::ConvertSidToStringSidW(user, &text) ? QString::fromWCharArray(text) : QString();
    ::LocalFree(text);
    return id;
}

} // namespace

void Descriptor::close(int number)
{
    // The socket library keeps a record of its own, and refuses any other handle.
    const DWORD earlierError = ::GetLastError();
    if (::closesocket(static_cast<SOCKET>(number)) != 0)
        ::CloseHandle(LongToHandle(number));
    ::SetLastError(earlierError);
}

QString win32::systemProgram(const char* name)
{
    std::array<wchar_t, MAX_PATH> folder{};
    ::GetSystemDirectoryW(folder.data(), folder.size());
    return QDir::fromNativeSeparators(QString::fromWCharArray(folder.data())) + '/' + name;
}

const QString& win32::userId()
{
    static const QString id = [] {
        struct {
            TOKEN_USER token;
            std::array<BYTE, SECURITY_MAX_SID_SIZE> room;
        } user{};
        DWORD size = 0;
        if (!::GetTokenInformation(::GetCurrentProcessToken(), TokenUser, &user, sizeof user, &size))
            qFatal("Windows does not say who the user is: %s", qUtf8Printable(qt_error_string()));
        return textOf(user.token.User.Sid);
    }();
    return id;
}

SECURITY_ATTRIBUTES* win32::privateAccess()
{
    static SECURITY_ATTRIBUTES access = [] {
        SECURITY_ATTRIBUTES made{.nLength = sizeof made};
        const std::wstring rules = QString("O:%1D:P(A;OICI;FA;;;%1)(A;OICI;FA;;;SY)").arg(userId()).toStdWString();
        if (!::ConvertStringSecurityDescriptorToSecurityDescriptorW(rules.c_str(), SDDL_REVISION_1,
                                                                    &made.lpSecurityDescriptor, nullptr))
            qFatal("Windows refuses to keep anything private: %s", qUtf8Printable(qt_error_string()));
        return made;
    }();
    return &access;
}

bool win32::belongsToUser(const Descriptor& object)
{
    PSID owner = nullptr;
    PSECURITY_DESCRIPTOR whole = nullptr;
    const bool isOurs = ::GetSecurityInfo(handleOf(object), SE_KERNEL_OBJECT, OWNER_SECURITY_INFORMATION, &owner,
                                          nullptr, nullptr, nullptr, &whole)
                            == ERROR_SUCCESS
                        && textOf(owner) == userId();
    ::LocalFree(whole);
    return isOurs;
}

Descriptor win32::createPipe(const std::wstring& name, DWORD mode)
{
    constexpr DWORD capacity = 256 * 1024;
    return owned(::CreateNamedPipeW(name.c_str(), mode | FILE_FLAG_OVERLAPPED,
                                    PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, PIPE_UNLIMITED_INSTANCES, capacity,
                                    capacity, 0, privateAccess()));
}

} // namespace bk
