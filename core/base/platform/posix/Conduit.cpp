#include "base/platform/Conduit.h"

#include "base/platform/posix/Posix.h"

#include <QSocketNotifier>

#include <fcntl.h>
#include <poll.h>
#include <sys/uio.h>

#include <array>

namespace bk {
namespace {

Conduit::Transfer transferOf(ssize_t count)
{
    if (count > 0)
        return static_cast<size_t>(count);
    return count < 0 && (errno == EAGAIN || errno == EINTR) ? Conduit::Transfer(0) : std::nullopt;
}

class PolledConduit final : public Conduit {
public:
    /// A socket comes as `input` alone.
    PolledConduit(Descriptor input, Descriptor output, bool isTwoWay)
        : input_(std::move(input)), output_(std::move(output)), writeTo_((isTwoWay ? input_ : output_).get())
    {
        readable_.setSocket(input_.get());
        writable_.setSocket(writeTo_);
        connect(&readable_, &QSocketNotifier::activated, this, &Conduit::readable);
        connect(&writable_, &QSocketNotifier::activated, this, &Conduit::writable);
        // A terminal shares its flags with the user's shell, which a crash here must not leave non-blocking.
        if (writeTo_ >= 0 && ::isatty(writeTo_) == 0) {
            originalOutputFlags_ = ::fcntl(writeTo_, F_GETFL);
            ::fcntl(writeTo_, F_SETFL, originalOutputFlags_ | O_NONBLOCK);
        }
    }

    bool hasInput() const override { return static_cast<bool>(input_); }

    Transfer read(std::span<char, readBytes> buffer) override
    {
        return transferOf(::read(input_.get(), buffer.data(), buffer.size()));
    }

    qsizetype unreadBytes() const override { return posix::unreadBytes(input_); }
    void awaitInput(bool awaits) override { readable_.setEnabled(awaits); }

    bool hasOutput() const override { return writeTo_ >= 0; }

    Transfer write(std::span<const std::string_view> parts) override
    {
        std::array<iovec, maxParts> vectors;
        for (size_t n = 0; n < parts.size(); ++n)
            vectors[n] = {const_cast<char*>(parts[n].data()), parts[n].size()};
        return transferOf(::writev(writeTo_, vectors.data(), static_cast<int>(parts.size())));
    }

    void awaitRoom(bool awaits) override { writable_.setEnabled(awaits); }

    void closeOutput() override
    {
        if (output_ && originalOutputFlags_ >= 0)
            ::fcntl(output_.get(), F_SETFL, originalOutputFlags_);
        writeTo_ = -1;
        writable_.setEnabled(false);
        output_.reset();
    }

private:
    Descriptor input_;
    Descriptor output_;
    QSocketNotifier readable_{QSocketNotifier::Read};
    QSocketNotifier writable_{QSocketNotifier::Write};
    int writeTo_;
    int originalOutputFlags_ = -1;
};

} // namespace

std::unique_ptr<Conduit> Conduit::over(Descriptor input, Descriptor output)
{
    return std::make_unique<PolledConduit>(std::move(input), std::move(output), false);
}

std::unique_ptr<Conduit> Conduit::over(Descriptor socket)
{
    return std::make_unique<PolledConduit>(std::move(socket), Descriptor(), true);
}

std::unique_ptr<Conduit> Conduit::standard()
{
    const auto copy = [](int number) { return Descriptor(::fcntl(number, F_DUPFD_CLOEXEC, 3)); };
    auto conduit = over(copy(STDIN_FILENO), copy(STDOUT_FILENO));
    // macOS cannot poll /dev/null, so no notifier would tell of its end.
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    if (conduit->hasInput() && ::poll(&input, 1, 0) == 1 && input.revents == POLLNVAL && ::isatty(input.fd) == 0)
        QMetaObject::invokeMethod(conduit.get(), &Conduit::readable, Qt::QueuedConnection);
    return conduit;
}

} // namespace bk
