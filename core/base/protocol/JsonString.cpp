#include "base/protocol/JsonString.h"

#include "base/protocol/ByteBlock.h"

#include <QChar>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <utility>

namespace bk {
namespace {

constexpr unsigned char surrogateLead = 0xED;
constexpr std::string_view plainSpecials = "\"\\\b\f\n\r\t/";
constexpr std::string_view escapedSpecials = "\"\\bfnrt/";

/// For each byte: 0 to copy it, the letter of its short escape, or `u`.
constexpr auto escapeLetters = [] {
    std::array<char, 256> letters{};
    std::fill_n(letters.begin(), ' ', 'u');
    for (size_t n = 0; plainSpecials[n] != '/'; ++n)
        letters[static_cast<unsigned char>(plainSpecials[n])] = escapedSpecials[n];
    letters[surrogateLead] = 'u';
    return letters;
}();

constexpr auto unescapedLetters = [] {
    std::array<char, 256> letters{};
    for (size_t n = 0; n < plainSpecials.size(); ++n)
        letters[static_cast<unsigned char>(escapedSpecials[n])] = plainSpecials[n];
    return letters;
}();

unsigned byteAt(std::string_view text, size_t at)
{
    return static_cast<unsigned char>(text[at]);
}

char escapeLetterAt(std::string_view text, size_t at)
{
    const unsigned byte = byteAt(text, at);
    const bool isOrdinaryLead = byte == surrogateLead && (at + 2 >= text.size() || byteAt(text, at + 1) < 0xA0);
    return isOrdinaryLead ? '\0' : escapeLetters[byte];
}

char32_t hexAt(std::string_view text, size_t at)
{
    unsigned value = 0;
    std::from_chars(text.data() + at, text.data() + at + 4, value, 16);
    return value;
}

char* putUtf8(char* out, char32_t point)
{
    constexpr std::array<unsigned, 4> leads{0x00, 0xC0, 0xE0, 0xF0};
    const size_t extra = size_t(point >= 0x80) + size_t(point >= 0x800) + size_t(point >= 0x10000);
    *out++ = static_cast<char>(leads[extra] | point >> (6 * extra));
    for (size_t left = extra; left > 0; --left)
        *out++ = static_cast<char>(0x80 | ((point >> (6 * (left - 1))) & 0x3F));
    return out;
}

/// The code point of the `\u` escape at `at`, or of the pair that begins there, and its length.
std::pair<char32_t, size_t> pointAt(std::string_view escaped, size_t at)
{
    const char32_t first = hexAt(escaped, at + 2);
    if (QChar::isHighSurrogate(first) && escaped.substr(at + 6).starts_with("\\u")
        && QChar::isLowSurrogate(hexAt(escaped, at + 8)))
        return {QChar::surrogateToUcs4(char16_t(first), char16_t(hexAt(escaped, at + 8))), 12};
    return {first, 6};
}

/// Writes what the escape at `at` stands for, and returns its end.
inline size_t unescapeOne(std::string_view escaped, size_t at, char*& out)
{
    if (escaped[at + 1] != 'u') {
        *out++ = unescapedLetters[byteAt(escaped, at + 1)];
        return at + 2;
    }
    const auto [point, length] = pointAt(escaped, at);
    out = putUtf8(out, point);
    return at + length;
}

} // namespace

void appendEscaped(QByteArray& out, std::string_view utf8)
{
    // Piece by piece, so that room for the worst case is never more than a piece's.
    constexpr size_t pieceSize = 4096;
    constexpr qsizetype maxEscapeBytes = 6;
    std::array<char, pieceSize * maxEscapeBytes> buffer;
    for (size_t at = 0; at < utf8.size();) {
        char* end = buffer.data();
        for (const size_t stop = std::min(at + pieceSize, utf8.size()); at < stop; ++at) {
            if (escapeLetters[byteAt(utf8, at)] == 0 || escapeLetterAt(utf8, at) == 0) {
                *end++ = utf8[at];
                continue;
            }
            *end++ = '\\';
            *end++ = escapeLetters[byteAt(utf8, at)];
            if (end[-1] != 'u')
                continue;
            unsigned unit = byteAt(utf8, at);
            if (unit == surrogateLead) {
                unit = 0xD000 | (byteAt(utf8, at + 1) & 0x3F) << 6 | (byteAt(utf8, at + 2) & 0x3F);
                at += 2;
            }
            for (const int shift : {12, 8, 4, 0})
                *end++ = "0123456789abcdef"[(unit >> shift) & 0xF];
        }
        out.append(buffer.data(), end - buffer.data());
    }
}

void appendUnescaped(QByteArray& out, std::string_view escaped)
{
    const qsizetype start = out.size();
    out.resize(start + std::ssize(escaped));
    char* end = out.data() + start;
    size_t at = 0;
    // A whole block is copied after each escape, and counts up to the next. The text only shrinks, so there is room.
    while (at + 3 * ByteBlock::size <= escaped.size()) {
        const size_t block = at;
        ByteBlock::Mask backslashes = ByteBlock(&escaped[block]).where('\\');
        for (; backslashes != 0; backslashes &= backslashes - 1) {
            const size_t next = block + static_cast<size_t>(std::countr_zero(backslashes));
            if (next < at)
                continue;
            std::memcpy(end, &escaped[at], ByteBlock::size);
            end += next - at;
            at = unescapeOne(escaped, next, end);
        }
        std::memcpy(end, &escaped[at], ByteBlock::size);
        const size_t stop = std::max(at, block + ByteBlock::size);
        end += stop - std::exchange(at, stop);
    }
    while (at < escaped.size()) {
        if (escaped[at] == '\\')
            at = unescapeOne(escaped, at, end);
        else
            *end++ = escaped[at++];
    }
    out.resize(end - out.data());
}

std::string_view takeFitting(std::string_view utf8, qsizetype& room)
{
    size_t at = 0;
    while (at < utf8.size()) {
        const unsigned lead = byteAt(utf8, at);
        const size_t length = 1 + size_t(lead >= 0xC0) + size_t(lead >= 0xE0) + size_t(lead >= 0xF0);
        const char letter = escapeLetterAt(utf8, at);
        const qsizetype cost = letter == 0 ? qsizetype(length) : letter == 'u' ? 6 : 2;
        if (cost > room)
            break;
        room -= cost;
        at += length;
    }
    return utf8.substr(0, at);
}

} // namespace bk
