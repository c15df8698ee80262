#include "base/protocol/QtJson.h"

#include "base/platform/Bytes.h"
#include "base/platform/Words.h"

namespace bk {

QJsonDocument qtDocument(const QByteArray& text)
{
    // Qt drops a U+FEFF that starts a string, unless it is escaped. QByteArray::replace() is quadratic in the matches.
    const QByteArray marked = QByteArray("\"").append(byteOrderMark);
    QByteArray escaped;
    qsizetype done = 0;
    for (qsizetype at = text.indexOf(marked); at >= 0; at = text.indexOf(marked, done)) {
        escaped.append(QByteArrayView(text).sliced(done, at - done)).append(R"("\ufeff)");
        done = at + marked.size();
    }
    return QJsonDocument::fromJson(done == 0 ? text : escaped.append(QByteArrayView(text).sliced(done)));
}

QString syntaxFault(const QByteArray& text)
{
    QJsonParseError error;
    if (!QJsonDocument::fromJson(text, &error).isNull())
        return {};
    // The offset is just past the byte at fault.
    return atLine(text, std::clamp<qsizetype>(error.offset - 1, 0, text.size()), error.errorString());
}

} // namespace bk
