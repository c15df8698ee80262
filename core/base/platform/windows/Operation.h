// One overlapped call at a time on a handle, whose end the event loop learns of.
#pragma once

#include "base/platform/windows/Win32.h"

#include <QWinEventNotifier>

#include <optional>

namespace bk::win32 {

/// The handle, and any buffer that a call uses, must outlive it.
class Operation {
public:
    explicit Operation(HANDLE handle) : handle_(handle) { notifier.setEnabled(false); }
    ~Operation() { cancel(); }

    /// `call` makes the system call, and returns whether that succeeded.
    template <class Call>
    void start(Call call)
    {
        state_ = {.hEvent = handleOf(event_)};
        ::ResetEvent(state_.hEvent);
        isUnderWay_ = call(handle_, &state_) || ::GetLastError() == ERROR_IO_PENDING;
        if (!isUnderWay_)
            ::SetEvent(state_.hEvent);
    }

    bool isPending() const { return isUnderWay_ && ::WaitForSingleObject(state_.hEvent, 0) == WAIT_TIMEOUT; }

    /// How many bytes the call moved. No value when it failed, or has not ended.
    std::optional<size_t> result() const
    {
        DWORD count = 0;
        const bool succeeded = isUnderWay_ && ::GetOverlappedResult(handle_, &state_, &count, FALSE);
        return succeeded ? std::optional<size_t>(count) : std::nullopt;
    }

    void cancel()
    {
        notifier.setEnabled(false);
        if (isPending()) {
            ::CancelIoEx(handle_, &state_);
            ::WaitForSingleObject(state_.hEvent, INFINITE);
        }
        isUnderWay_ = false;
    }

private:
    HANDLE handle_;
    Descriptor event_ = openEvent();
    mutable OVERLAPPED state_{};
    bool isUnderWay_ = false;

public:
    /// While enabled, it fires again and again between the end of one call and the start of the next.
    QWinEventNotifier notifier{handleOf(event_)};
};

} // namespace bk::win32
