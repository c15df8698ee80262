#include "base/platform/Answer.h"

#include "base/platform/Native.h"

#include <QByteArrayList>

namespace bk {

QByteArray readAnswer()
{
    constexpr qsizetype maxAnswerBytes = 256;
    return native::readStandardInput(maxAnswerBytes, 3s).split('\n').constFirst().trimmed();
}

} // namespace bk
