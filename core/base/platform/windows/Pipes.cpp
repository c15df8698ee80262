// Pipes to a child or a thread, and the calls on our own stdio that must not block.
#include "base/platform/Native.h"
#include "base/platform/Time.h"
#include "base/platform/windows/Win32.h"

#include <QUuid>

#include <mutex>

namespace bk {
namespace {

QByteArray readUpTo(HANDLE input, DWORD limit)
{
    QByteArray bytes(limit, Qt::Uninitialized);
    DWORD count = 0;
    return ::ReadFile(input, bytes.data(), limit, &count, nullptr) ? bytes.first(count) : QByteArray();
}

} // namespace

/// A named one, since an anonymous pipe allows no overlapped calls. Their end blocks, as every program expects.
native::Pipe native::openPipe(Flow flow)
{
    const std::wstring name = (R"(\\.\pipe\bridgekeeper-)" + QUuid::createUuid().toString(QUuid::Id128)).toStdWString();
    const bool weRead = flow == Flow::ToUs;
    Descriptor ours =
        win32::createPipe(name, (weRead ? PIPE_ACCESS_INBOUND : PIPE_ACCESS_OUTBOUND) | FILE_FLAG_FIRST_PIPE_INSTANCE);
    if (!ours)
        return {};
    // Runtimes ask for their stdio's mode, and set it.
    const DWORD access = weRead ? GENERIC_WRITE | FILE_READ_ATTRIBUTES : GENERIC_READ | FILE_WRITE_ATTRIBUTES;
    Descriptor theirs = win32::owned(::CreateFileW(name.c_str(), access, 0, nullptr, OPEN_EXISTING, 0, nullptr));
    return theirs ? Pipe{std::move(ours), std::move(theirs)} : Pipe();
}

qint64 native::takeUnread(Descriptor pipe)
{
    // Any call on this end waits for as long as another holder of it is reading.
    auto taken = win32::inThread([pipe = std::move(pipe)]() -> qint64 {
        DWORD available = 0;
        ::PeekNamedPipe(win32::handleOf(pipe), nullptr, 0, nullptr, &available, nullptr);
        return available > 0 && readUpTo(win32::handleOf(pipe), available).size() == available ? available : 0;
    });
    return taken.wait_for(250ms) == std::future_status::ready ? taken.get() : 0;
}

void native::watchInput(QProcess& /*process*/, Descriptor& /*readEnd*/, std::function<void()> /*onClosed*/) {}

/// A write cannot be tried without blocking. While one is stuck, later ones are dropped.
void native::offerToStandardError(const QByteArray& bytes)
{
    static std::mutex mutex;
    static std::future<void> latest;
    const std::scoped_lock lock(mutex);
    if (latest.valid() && latest.wait_for(0ms) != std::future_status::ready)
        return;
    latest = win32::inThread([bytes] {
        DWORD count = 0;
        ::WriteFile(::GetStdHandle(STD_ERROR_HANDLE), bytes.constData(), static_cast<DWORD>(bytes.size()), &count,
                    nullptr);
    });
    latest.wait_for(100ms);
}

QByteArray native::readStandardInput(qsizetype limit, Duration pipeTimeout)
{
    const HANDLE input = ::GetStdHandle(STD_INPUT_HANDLE);
    const bool isPipe = ::GetFileType(input) == FILE_TYPE_PIPE;
    auto bytes = win32::inThread([input, limit] { return readUpTo(input, static_cast<DWORD>(limit)); });
    return !isPipe || bytes.wait_for(pipeTimeout) == std::future_status::ready ? bytes.get() : QByteArray();
}

} // namespace bk
