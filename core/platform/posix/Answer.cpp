#include "platform/Answer.h"

#include "platform/posix/Posix.h"

#include <QByteArrayList>

#include <poll.h>
#include <unistd.h>

#include <array>

namespace bk {

QByteArray readAnswer()
{
    constexpr int pipePatienceMs = 3000;
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    const int patience = ::isatty(STDIN_FILENO) == 1 ? -1 : pipePatienceMs;
    if (posix::uninterrupted([&] { return ::poll(&input, 1, patience); }) != 1)
        return {};
    std::array<char, 256> bytes{};
    const ssize_t size = ::read(STDIN_FILENO, bytes.data(), bytes.size());
    return size > 0 ? QByteArray(bytes.data(), size).split('\n').constFirst().trimmed() : QByteArray();
}

} // namespace bk
