// macOS and Windows can neither give an existing buffer huge pages nor fault it in without writing to it.
#include "base/platform/Memory.h"

#include "base/platform/Native.h"

namespace bk {

void native::preferHugePages(QByteArray& /*buffer*/) {}

std::future<void> faultInBackground(QByteArray& /*buffer*/)
{
    return {};
}

} // namespace bk
