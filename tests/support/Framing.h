// Feeds a LineReader or an EventParser in pieces.
#pragma once

#include <string_view>
#include <vector>

namespace bk::test {

/// Everything that `reader` finds in `text` when it arrives `step` bytes at a time.
template <class Reader>
auto readInSteps(Reader& reader, std::string_view text, size_t step)
{
    std::vector<typename decltype(reader.finish())::value_type> found;
    for (size_t at = 0; at < text.size(); at += step) {
        std::string_view piece = text.substr(at, step);
        while (auto item = reader.next(piece))
            found.push_back(*item);
    }
    if (auto item = reader.finish())
        found.push_back(*item);
    return found;
}

} // namespace bk::test
