#include "platform/Memory.h"

#include <sys/mman.h>
#include <unistd.h>

namespace bk {

void makeRoom(QByteArray& buffer, qsizetype size)
{
    if (size <= buffer.capacity())
        return;
    // Unlike reserve(), growing the size lets Qt use realloc, which moves no bytes of a large block.
    const qsizetype used = buffer.size();
    used == 0 ? buffer.reserve(size) : buffer.resize(size);
    buffer.resize(used);
    // From this size on, malloc gives each block a mapping of its own, so the advice ends with the buffer.
    constexpr qsizetype ownMapping = 32 << 20;
    if (buffer.capacity() < ownMapping - 4096)
        return;
    const auto inPage = reinterpret_cast<quintptr>(buffer.data()) % static_cast<quintptr>(::getpagesize());
    ::madvise(buffer.data() - inPage, inPage + static_cast<size_t>(buffer.capacity()), MADV_HUGEPAGE);
}

} // namespace bk
