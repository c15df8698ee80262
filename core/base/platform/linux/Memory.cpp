#include "base/platform/Memory.h"

#include "base/platform/Native.h"

#include <sys/mman.h>
#include <unistd.h>

#include <span>

namespace bk {
namespace {

/// The buffer's pages, if it is so large that malloc gave it a mapping of its own: advice then ends with the buffer.
std::span<char> ownPagesOf(QByteArray& buffer)
{
    constexpr qsizetype ownMapping = 32 << 20;
    if (buffer.capacity() < ownMapping - 4096)
        return {};
    const auto inPage = reinterpret_cast<quintptr>(buffer.data()) % static_cast<quintptr>(::getpagesize());
    return {buffer.data() - inPage, inPage + static_cast<size_t>(buffer.capacity())};
}

} // namespace

void native::preferHugePages(QByteArray& buffer)
{
    if (const std::span<char> pages = ownPagesOf(buffer); !pages.empty())
        ::madvise(pages.data(), pages.size(), MADV_HUGEPAGE);
}

std::future<void> faultInBackground(QByteArray& buffer)
{
    const std::span<char> pages = ownPagesOf(buffer);
    if (pages.empty())
        return {};
    return std::async([pages] {
        constexpr size_t step = 2 << 20;
        for (size_t at = pages.size() / step * step; at > 0; at -= step)
            ::madvise(pages.data() + at, std::min(step, pages.size() - at), MADV_POPULATE_WRITE);
    });
}

} // namespace bk
