#include "base/platform/Memory.h"

#include "base/platform/Native.h"

namespace bk {

void makeRoom(QByteArray& buffer, qsizetype size)
{
    if (size <= buffer.capacity())
        return;
    // Unlike reserve(), growing the size lets Qt use realloc, which moves no bytes of a large block.
    const qsizetype used = buffer.size();
    used == 0 ? buffer.reserve(size) : buffer.resize(size);
    buffer.resize(used);
    native::preferHugePages(buffer);
}

} // namespace bk
