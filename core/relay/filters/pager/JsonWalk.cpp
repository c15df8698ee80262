#include "relay/filters/pager/JsonWalk.h"

#include "base/protocol/Json.h"

#include <array>
#include <bit>
#include <utility>

namespace bk::walk {
namespace {

enum class Role : unsigned char { Foreign, Atom, Filler, Quote, Open, Close };

constexpr auto roles = [] {
    std::array<Role, 256> table{};
    const auto give = [&table](std::string_view characters, Role role) {
        for (const char character : characters)
            table[static_cast<unsigned char>(character)] = role;
    };
    // The letters of true, false and null, and of the NaN and Infinity that Python writes.
    give("0123456789+-.eEtrufalsnNIiy", Role::Atom);
    give(" \t\r\n,:", Role::Filler);
    give("\"", Role::Quote);
    give("[{", Role::Open);
    give("]}", Role::Close);
    return table;
}();

Role roleAt(std::string_view text, size_t at)
{
    return roles[static_cast<unsigned char>(text[at])];
}

size_t skipString(std::string_view text, size_t at)
{
    while ((at = text.find('"', at + 1)) != invalid) {
        size_t backslashes = 0;
        while (text[at - 1 - backslashes] == '\\')
            ++backslashes;
        if (backslashes % 2 == 0)
            return at + 1;
    }
    return invalid;
}

/// Each bit becomes the parity of the bits up to it.
ByteBlock::Mask runningParity(ByteBlock::Mask bits)
{
    bits ^= bits << 1;
    bits ^= bits << 2;
    bits ^= bits << 4;
    bits ^= bits << 8;
    bits ^= bits << 16;
    return bits ^ bits << 32;
}

} // namespace

size_t Skipper::operator()(size_t at)
{
    if (at >= text_.size())
        return invalid;
    switch (roleAt(text_, at)) {
    case Role::Open: return skipContainer(at);
    case Role::Quote: return skipString(text_, at);
    case Role::Atom:
        while (at < text_.size() && roleAt(text_, at) == Role::Atom)
            ++at;
        return at;
    default: return invalid;
    }
}

inline size_t Skipper::skipContainer(size_t at)
{
    if (at < blockStart_ || at >= blockEnd_) {
        endsInString_ = endsInEscape_ = false;
        readBlock(at);
    }
    size_t depth = 0;
    for (auto marks = marks_ & ~ByteBlock::Mask() << (at - blockStart_);; marks = marks_) {
        for (; marks != 0; marks &= marks - 1) {
            at = blockStart_ + static_cast<size_t>(std::countr_zero(marks));
            const Role role = roleAt(text_, at);
            depth += role == Role::Open ? 1 : 0;
            if (role == Role::Close && --depth == 0)
                return at + 1;
            if (role == Role::Foreign)
                return invalid;
        }
        if (blockEnd_ >= text_.size())
            return invalid;
        readBlock(blockEnd_);
    }
}

void Skipper::readBlock(size_t at)
{
    std::array<char, ByteBlock::size> padded;
    const bool isPartial = at + ByteBlock::size > text_.size();
    if (isPartial)
        std::fill(padded.begin() + text_.copy(padded.data(), padded.size(), at), padded.end(), ' ');
    const ByteBlock block(isPartial ? padded.data() : &text_[at]);
    blockStart_ = at;
    blockEnd_ = at + ByteBlock::size;

    ByteBlock::Mask escaped = std::exchange(endsInEscape_, false) ? 1 : 0;
    for (auto left = block.where('\\') & ~escaped; left != 0; left &= (left - 1) & ~escaped) {
        const ByteBlock::Mask lowest = left & -left;
        escaped |= lowest << 1;
        endsInEscape_ = lowest << 1 == 0;
    }
    const ByteBlock::Mask quotes = block.where('"') & ~escaped;
    const ByteBlock::Mask inString = runningParity(quotes) ^ (endsInString_ ? ~ByteBlock::Mask() : 0);
    endsInString_ = inString >> (ByteBlock::size - 1) != 0;
    marks_ = ~(inString | quotes);
    if (marks_ != 0)
        marks_ &= ~(block.between('0', ':') | block.between(',', '.') | block.where(' '));
}

std::string decode(std::string_view token)
{
    const std::string_view content = token.substr(1, token.size() - 2);
    if (!content.contains('\\'))
        return std::string(content);
    const auto json = Json::parse(QByteArray(token.data(), std::ssize(token)));
    return json ? json->toString() : std::string(content);
}

std::string pointerStep(std::string_view keyToken, size_t index)
{
    if (keyToken.empty())
        return '/' + std::to_string(index);
    std::string step = "/";
    for (const char character : decode(keyToken))
        step += character == '~' ? "~0" : character == '/' ? "~1" : std::string(1, character);
    return step;
}

} // namespace bk::walk
