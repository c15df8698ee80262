#include "guard/JsonWalk.h"

#include "protocol/ByteBlock.h"
#include "protocol/Json.h"

#include <array>
#include <bit>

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
    // Most strings are short and plain, and for those a library call costs more than it saves.
    if (++at + ByteBlock::size <= text.size()) {
        const ByteBlock block(&text[at]);
        const int length = std::countr_zero(block.where('"'));
        if (length < std::countr_zero(block.where('\\')))
            return at + static_cast<size_t>(length) + 1;
    }
    for (; (at = text.find('"', at)) != invalid; ++at) {
        size_t backslashes = 0;
        while (text[at - 1 - backslashes] == '\\')
            ++backslashes;
        if (backslashes % 2 == 0)
            return at + 1;
    }
    return invalid;
}

} // namespace

size_t skipValue(std::string_view text, size_t at)
{
    if (at >= text.size())
        return invalid;
    if (roleAt(text, at) == Role::Atom) {
        while (at < text.size() && roleAt(text, at) == Role::Atom)
            ++at;
        return at;
    }
    if (roleAt(text, at) != Role::Open)
        return roleAt(text, at) == Role::Quote ? skipString(text, at) : invalid;
    for (size_t depth = 0; at < text.size();) {
        const Role role = roleAt(text, at);
        if (role == Role::Quote) {
            at = skipString(text, at);
            continue;
        }
        ++at;
        depth += role == Role::Open ? 1 : 0;
        if (role == Role::Close && --depth == 0)
            return at;
        if (role == Role::Foreign)
            break;
    }
    return invalid;
}

std::string decode(std::string_view token)
{
    const std::string_view content = token.substr(1, token.size() - 2);
    if (content.find('\\') == std::string_view::npos)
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
