#include "base/platform/Answer.h"

#include "base/platform/Native.h"

#include <QByteArrayList>

namespace bk {

QByteArray readAnswer()
{
    constexpr qsizetype longestAnswer = 256;
    return native::readStandardInput(longestAnswer, 3s).split('\n').constFirst().trimmed();
}

} // namespace bk
