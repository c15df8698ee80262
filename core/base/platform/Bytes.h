// Small helps for text that is kept as bytes.
#pragma once

#include <QByteArray>
#include <QStringDecoder>

#include <string_view>

namespace bk {

/// Some editors and servers start UTF-8 with it.
inline constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

inline std::string_view viewOf(const QByteArray& bytes)
{
    return {bytes.constData(), static_cast<size_t>(bytes.size())};
}

/// QString::fromUtf8() would drop a U+FEFF at the start.
inline QString wholeText(std::string_view utf8)
{
    using enum QStringDecoder::Flag;
    return QStringDecoder(QStringDecoder::Utf8, ConvertInitialBom | Stateless)(utf8);
}

} // namespace bk
