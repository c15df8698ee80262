#include "app/cli/ServerText.h"

namespace bk::cli {
namespace {

bool isControl(QChar character)
{
    return character.category() == QChar::Other_Control;
}

} // namespace

QString inert(QString text)
{
    // Unicode has a picture for each control character below the space, in the same order.
    constexpr int firstPicture = 0x2400;
    for (qsizetype at = 0; at < text.size(); ++at) {
        const QChar c = text.at(at);
        if (isControl(c) && c != '\n' && c != '\t' && !QStringView(text).sliced(at).startsWith(u"\r\n"))
            text[at] = c < ' ' ? QChar(firstPicture + c.unicode()) : QChar(QChar::ReplacementCharacter);
    }
    return text;
}

QString inertJson(const Json& json)
{
    QString text;
    text.reserve(json.size());
    for (const QChar c : QString::fromUtf8(json.raw().data(), json.size())) {
        if (isControl(c) && c > ' ')
            text += "\\u00" + QString::number(c.unicode(), 16);
        else
            text += c;
    }
    return text;
}

} // namespace bk::cli
