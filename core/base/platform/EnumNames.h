// The names by which an enum's values go in files, on sockets and in output.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

namespace bk {

template <class Enum, size_t Count>
struct EnumNames {
    const char* of(Enum value) const { return names.at(static_cast<size_t>(value)); }

    template <class Text>
    std::optional<Enum> find(const Text& name) const
    {
        const auto index = std::ranges::find(names, name) - names.begin();
        return index == std::ssize(names) ? std::nullopt : std::optional(static_cast<Enum>(index));
    }

    std::array<const char*, Count> names;
};

/// Takes a name for each value, in the enum's order.
template <class Enum>
constexpr auto namesFor(auto... names)
{
    return EnumNames<Enum, sizeof...(names)>{{names...}};
}

} // namespace bk
