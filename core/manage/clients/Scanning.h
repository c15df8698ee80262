// Steps through a config's text, for the editors of both syntaxes.
#pragma once

#include <QByteArray>

#include <string_view>

namespace bk::clients {

inline constexpr std::string_view blanks = " \t";

inline bool isAt(const QByteArray& text, qsizetype at, std::string_view characters)
{
    return at >= 0 && at < text.size() && characters.contains(text[at]);
}

inline qsizetype skipForward(const QByteArray& text, qsizetype at, std::string_view characters)
{
    while (isAt(text, at, characters))
        ++at;
    return at;
}

inline qsizetype skipBack(const QByteArray& text, qsizetype at, std::string_view characters)
{
    while (isAt(text, at - 1, characters))
        --at;
    return at;
}

/// That of the first line.
inline QByteArray lineEndOf(const QByteArray& text)
{
    return isAt(text, text.indexOf('\n') - 1, "\r") ? "\r\n" : "\n";
}

} // namespace bk::clients
