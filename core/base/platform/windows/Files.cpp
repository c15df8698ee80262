#include "base/platform/Files.h"

#include "base/platform/Native.h"
#include "base/platform/windows/Win32.h"

#include <QUuid>

#include <aclapi.h>
#include <io.h>

namespace bk {
namespace {

/// Others may read, write, rename and delete the file meanwhile. One that this creates is private.
Descriptor openShared(const QString& path, DWORD access, DWORD creation, DWORD flags = 0)
{
    return win32::owned(::CreateFileW(win32::widePath(path).c_str(), access,
                                      FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, win32::privateAccess(),
                                      creation, flags, nullptr));
}

HANDLE handleOfFile(QFileDevice& file)
{
    return reinterpret_cast<HANDLE>(::_get_osfhandle(file.handle()));
}

bool applyAccess(QFileDevice& file, PSECURITY_DESCRIPTOR access)
{
    // Qt's own handle may not change who has access.
    const Descriptor again = win32::owned(::ReOpenFile(handleOfFile(file), WRITE_DAC | READ_CONTROL,
                                                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, 0));
    if (again && ::SetKernelObjectSecurity(win32::handleOf(again), DACL_SECURITY_INFORMATION, access))
        return true;
    // A drive such as a memory stick keeps no record of access.
    const DWORD error = ::GetLastError();
    DWORD abilities = FILE_PERSISTENT_ACLS;
    ::GetVolumeInformationByHandleW(handleOfFile(file), nullptr, 0, nullptr, nullptr, &abilities, nullptr, 0);
    ::SetLastError(error);
    return (abilities & FILE_PERSISTENT_ACLS) == 0;
}

} // namespace

QByteArray fileIdentity(const QString& path)
{
    const Descriptor file = openShared(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    BY_HANDLE_FILE_INFORMATION facts{};
    if (!file || !::GetFileInformationByHandle(win32::handleOf(file), &facts)
        || (facts.nFileSizeLow == 0 && facts.nFileSizeHigh == 0))
        return {};
    QByteArray identity;
    for (const DWORD part : {facts.nFileIndexHigh, facts.nFileIndexLow, facts.nFileSizeLow,
                             facts.ftLastWriteTime.dwHighDateTime, facts.ftLastWriteTime.dwLowDateTime})
        identity += QByteArray::number(qint64(part)) + ' ';
    return identity;
}

std::unique_ptr<QFile> openNamelessFile(const QString& folder)
{
    Descriptor created = openShared(folder + '/' + QUuid::createUuid().toString(QUuid::Id128),
                                    GENERIC_READ | GENERIC_WRITE, CREATE_NEW, FILE_FLAG_DELETE_ON_CLOSE);
    const int number = created ? ::_open_osfhandle(created.get(), 0) : -1;
    if (number < 0)
        return nullptr;
    created.release();
    // Qt can map a FILE, but not a bare descriptor.
    std::FILE* stream = ::_fdopen(number, "r+b");
    if (stream == nullptr) {
        ::_close(number);
        return nullptr;
    }
    auto file = std::make_unique<QFile>();
    return file->open(stream, QIODevice::ReadWrite, QFile::AutoCloseHandle) ? std::move(file) : nullptr;
}

bool native::createPrivateFolder(const QString& path)
{
    return ::CreateDirectoryW(win32::widePath(path).c_str(), win32::privateAccess());
}

bool native::makePrivate(QFileDevice& file)
{
    return applyAccess(file, win32::privateAccess()->lpSecurityDescriptor);
}

bool native::inheritAccess(QFileDevice& file)
{
    PSECURITY_DESCRIPTOR old = nullptr;
    if (::GetNamedSecurityInfoW(win32::widePath(file.fileName()).c_str(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION,
                                nullptr, nullptr, nullptr, nullptr, &old)
        != ERROR_SUCCESS)
        return makePrivate(file);
    const std::unique_ptr<void, decltype(&::LocalFree)> owner(old, ::LocalFree);
    return applyAccess(file, old);
}

bool native::syncToDisk(QFileDevice& file)
{
    return ::FlushFileBuffers(handleOfFile(file));
}

Descriptor native::openLockFile(const QString& path)
{
    return openShared(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS);
}

native::Locking native::tryLock(const Descriptor& file)
{
    OVERLAPPED start{};
    if (::LockFileEx(win32::handleOf(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &start))
        return Locking::Taken;
    return ::GetLastError() == ERROR_LOCK_VIOLATION ? Locking::Busy : Locking::Failed;
}

qint64 native::appendToFile(const QString& path, const QByteArray& bytes)
{
    const Descriptor file = openShared(path, FILE_APPEND_DATA | FILE_READ_ATTRIBUTES, OPEN_ALWAYS);
    DWORD count = 0;
    LARGE_INTEGER size{};
    if (file
        && ::WriteFile(win32::handleOf(file), bytes.constData(), static_cast<DWORD>(bytes.size()), &count, nullptr))
        ::GetFileSizeEx(win32::handleOf(file), &size);
    return size.QuadPart;
}

} // namespace bk
