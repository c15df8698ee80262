// What the files of this folder build on: the Windows API, its handles as Descriptors, and the user's identity.
#pragma once

#include "base/platform/Descriptor.h"

#include <QDir>
#include <QProcessEnvironment>

// clang-format off
#include <winsock2.h>
#include <windows.h>
// clang-format on

#include <future>
#include <string>
#include <thread>

namespace bk::win32 {

// A handle has 32 significant bits, so that 32-bit and 64-bit programs can share it.

inline HANDLE handleOf(const Descriptor& descriptor)
{
    return LongToHandle(descriptor.get());
}

/// Empty for both of the values that stand for a failure.
inline Descriptor owned(HANDLE handle)
{
    return handle == nullptr ? Descriptor() : Descriptor(HandleToLong(handle));
}

inline std::wstring widePath(const QString& path)
{
    return QDir::toNativeSeparators(path).toStdWString();
}

/// Once set, it stays set until it is reset.
inline Descriptor openEvent()
{
    return owned(::CreateEventW(nullptr, TRUE, FALSE, nullptr));
}

/// For a call that can block and cannot be cancelled. Nobody has to wait for the result.
template <class Call>
auto inThread(Call call)
{
    std::packaged_task<decltype(call())()> task(std::move(call));
    auto result = task.get_future();
    std::thread(std::move(task)).detach();
    return result;
}

/// The path of a program that comes with Windows.
QString systemProgram(const char* name);
/// The variables that the user would have after logging in now.
QProcessEnvironment loginEnvironment();

/// The user's security identifier, as in S-1-5-21-….
const QString& userId();
/// Makes the user the owner, and admits only them and the system itself. What is created in a folder inherits that.
SECURITY_ATTRIBUTES* privateAccess();
bool belongsToUser(const Descriptor& object);

/// A pipe's instance for overlapped transfers. `mode` has the direction.
Descriptor createPipe(const std::wstring& name, DWORD mode);
/// A stream socket for overlapped transfers, which no child inherits.
Descriptor openSocket(int family);

} // namespace bk::win32
