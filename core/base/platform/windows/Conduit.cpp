// Windows does not tell when a pipe is ready, so one read is always under way, and at most one write.
#include "base/platform/Conduit.h"

#include "base/platform/Native.h"
#include "base/platform/windows/Operation.h"

#include <fcntl.h>
#include <io.h>

#include <array>
#include <atomic>

namespace bk {
namespace {

constexpr DWORD transferBytes = 64 * 1024;
using TransferBuffer = std::array<char, transferBytes>;

/// No value for anything but a pipe that is still open.
std::optional<DWORD> bytesInPipe(const Descriptor& input)
{
    DWORD count = 0;
    const bool isOpen = ::PeekNamedPipe(win32::handleOf(input), nullptr, 0, nullptr, &count, nullptr);
    return isOpen ? std::optional(count) : std::nullopt;
}

/// A file or a socket ends with an empty read, whereas a pipe passes an empty write on.
bool hasEnded(const Descriptor& input, size_t countRead)
{
    return countRead == 0 && !bytesInPipe(input);
}

class OverlappedConduit : public Conduit {
public:
    /// A socket comes as `input` alone.
    OverlappedConduit(Descriptor input, Descriptor output, bool isTwoWay)
        : input_(std::move(input)), output_(std::move(output)), reading_(win32::handleOf(input_)),
          writing_(win32::handleOf(isTwoWay ? input_ : output_)), hasOutput_(isTwoWay || output_)
    {
        connect(&reading_.notifier, &QWinEventNotifier::activated, this, &Conduit::readable);
        connect(&writing_.notifier, &QWinEventNotifier::activated, this, &Conduit::writable);
        if (input_)
            startRead();
    }

    bool hasInput() const override { return static_cast<bool>(input_); }

    Transfer read(std::span<char, readBytes> buffer) override
    {
        if (reading_.isPending())
            return 0;
        const Transfer count = reading_.result();
        if (!count || hasEnded(input_, *count))
            return std::nullopt;
        std::copy_n(incoming_.begin(), *count, buffer.begin());
        startRead();
        return count;
    }

    qsizetype unreadBytes() const override
    {
        // In this order, bytes that move from the pipe to the buffer meanwhile are not missed.
        const qsizetype waiting = bytesInPipe(input_).value_or(0);
        return waiting + static_cast<qsizetype>(reading_.result().value_or(0));
    }

    void awaitInput(bool awaits) override { reading_.notifier.setEnabled(awaits); }

    bool hasOutput() const override { return hasOutput_; }

    Transfer write(std::span<const std::string_view> parts) override
    {
        if (writing_.isPending())
            return 0;
        size_t size = 0;
        for (const std::string_view part : parts)
            size += part.copy(outgoing_.data() + size, outgoing_.size() - size);
        writing_.start([this, size](HANDLE handle, OVERLAPPED* state) {
            return ::WriteFile(handle, outgoing_.data(), static_cast<DWORD>(size), nullptr, state);
        });
        // The reader may see the bytes of a write that has not ended, so they count as written.
        return writing_.isPending() || writing_.result() ? Transfer(size) : std::nullopt;
    }

    bool isWriting() const override { return writing_.isPending(); }

    void awaitRoom(bool awaits) override { writing_.notifier.setEnabled(awaits); }

    void closeOutput() override
    {
        hasOutput_ = false;
        writing_.cancel();
        output_.reset();
    }

private:
    void startRead()
    {
        reading_.start([this](HANDLE handle, OVERLAPPED* state) {
            return ::ReadFile(handle, incoming_.data(), transferBytes, nullptr, state);
        });
    }

    Descriptor input_;
    Descriptor output_;
    TransferBuffer incoming_;
    TransferBuffer outgoing_;
    win32::Operation reading_;
    win32::Operation writing_;
    bool hasOutput_;
};

/// Copies in a thread, with calls that block, until either side ends. Then it closes both.
struct Pump {
    static std::shared_ptr<const Pump> start(Descriptor from, Descriptor to)
    {
        const auto pump = std::make_shared<Pump>();
        std::thread([pump, from = std::move(from), to = std::move(to)] {
            TransferBuffer buffer;
            DWORD count = 0;
            while (::ReadFile(win32::handleOf(from), buffer.data(), transferBytes, &count, nullptr)
                   && !hasEnded(from, count) && ::WriteFile(win32::handleOf(to), buffer.data(), count, &count, nullptr))
                pump->moved += count;
            ::SetEvent(win32::handleOf(pump->ended));
        }).detach();
        return pump;
    }

    const Descriptor ended = win32::openEvent();
    std::atomic<qint64> moved = 0;
};

/// Leaves NUL in its place. A library that examines stdin as it loads would otherwise wait behind our read.
Descriptor takeStandard(int number)
{
    HANDLE copy = nullptr;
    const HANDLE self = ::GetCurrentProcess();
    ::DuplicateHandle(self, reinterpret_cast<HANDLE>(::_get_osfhandle(number)), self, &copy, 0, FALSE,
                      DUPLICATE_SAME_ACCESS);
    if (const int nothing = ::_open("NUL", _O_RDWR); nothing >= 0 && nothing != number) {
        ::_dup2(nothing, number);
        ::_close(nothing);
    }
    return win32::owned(copy);
}

/// What a client gives us as stdio allows no overlapped calls, so pumps join it to pipes that do. A full pipe stops
/// its pump, which is how either side slows the other down.
class StandardConduit final : public OverlappedConduit {
public:
    StandardConduit(native::Pipe input, native::Pipe output)
        : OverlappedConduit(std::move(input.ours), std::move(output.ours), false),
          outward_(Pump::start(std::move(output.theirs), takeStandard(1)))
    {
        Pump::start(takeStandard(0), std::move(input.theirs));
        connect(&outwardEnded_, &QWinEventNotifier::activated, this, [this] {
            outwardEnded_.setEnabled(false);
            emit outputLost();
        });
    }

    /// Waits for a client that is slow to read what the pipe still holds, but not for one that has stopped.
    ~StandardConduit() override
    {
        constexpr DWORD timeoutMs = 2000;
        closeOutput();
        for (qint64 before = -1; before != outward_->moved;) {
            before = outward_->moved;
            ::WaitForSingleObject(win32::handleOf(outward_->ended), timeoutMs);
        }
    }

private:
    std::shared_ptr<const Pump> outward_;
    QWinEventNotifier outwardEnded_{win32::handleOf(outward_->ended)};
};

} // namespace

std::unique_ptr<Conduit> Conduit::over(Descriptor input, Descriptor output)
{
    return std::make_unique<OverlappedConduit>(std::move(input), std::move(output), false);
}

std::unique_ptr<Conduit> Conduit::over(Descriptor socket)
{
    return std::make_unique<OverlappedConduit>(std::move(socket), Descriptor(), true);
}

std::unique_ptr<Conduit> Conduit::standard()
{
    return std::make_unique<StandardConduit>(native::openPipe(native::Flow::ToUs),
                                             native::openPipe(native::Flow::FromUs));
}

} // namespace bk
