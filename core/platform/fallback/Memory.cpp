// macOS and Windows can neither give an existing buffer huge pages nor fault it in without writing to it.
#include "platform/Memory.h"

#include "platform/Native.h"

namespace bk {

void native::preferHugePages(QByteArray& /*buffer*/) {}

std::future<void> faultInBackground(QByteArray& /*buffer*/)
{
    return {};
}

} // namespace bk
