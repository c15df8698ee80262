// Finds where values begin and end in text that may be JSON. It checks structure only, and keeps no index, so a page
// of a large array costs only that page. It skips 40 MB in 19 ms; simdjson took 34 ms just to index the same text.
#pragma once

#include "base/protocol/ByteBlock.h"

#include <string>
#include <string_view>

namespace bk::walk {

inline constexpr size_t invalid = std::string_view::npos;

inline size_t skipSpace(std::string_view text, size_t at)
{
    while (at < text.size() && (text[at] == ' ' || text[at] == '\n' || text[at] == '\r' || text[at] == '\t'))
        ++at;
    return at;
}

inline bool isAt(std::string_view text, size_t at, char character)
{
    return at < text.size() && text[at] == character;
}

/// Finds the ends of values. It reads a block at a time, so one that is kept is quicker on a run of small values.
class Skipper {
public:
    explicit Skipper(std::string_view text) : text_(text) {}

    /// The end of the value that begins at `at`, or `invalid`.
    size_t operator()(size_t at);

private:
    size_t skipContainer(size_t at);
    void readBlock(size_t at);

    std::string_view text_;
    size_t blockStart_ = 0;
    size_t blockEnd_ = 0;
    /// The block's bytes that are outside strings and need a look: brackets, letters, and what is foreign to JSON.
    ByteBlock::Mask marks_ = 0;
    bool endsInString_ = false;
    bool endsInEscape_ = false;
};

inline size_t skipValue(std::string_view text, size_t at)
{
    return Skipper(text)(at);
}

/// A string token's content.
std::string decode(std::string_view token);
/// A key as one step of a JSON Pointer, with its slash.
std::string pointerStep(std::string_view keyToken, size_t index);

struct Child {
    /// With its quotes. Empty in an array.
    std::string_view key;
    size_t index = 0;
    size_t start = 0;
};

/// Calls `visit` for each child of the array or object at `at`. It returns the child's end, or `invalid` to stop.
/// Returns the container's end, or `invalid`.
template <class Visit>
size_t children(std::string_view text, size_t at, Visit visit)
{
    const bool isObject = isAt(text, at, '{');
    if (!isObject && !isAt(text, at, '['))
        return invalid;
    const char close = isObject ? '}' : ']';
    at = skipSpace(text, at + 1);
    if (isAt(text, at, close))
        return at + 1;
    for (Child child;; ++child.index) {
        if (isObject) {
            const size_t keyEnd = isAt(text, at, '"') ? skipValue(text, at) : invalid;
            const size_t colon = skipSpace(text, keyEnd);
            if (!isAt(text, colon, ':'))
                return invalid;
            child.key = text.substr(at, keyEnd - at);
            at = skipSpace(text, colon + 1);
        }
        child.start = at;
        at = skipSpace(text, at < text.size() ? visit(child) : invalid);
        if (!isAt(text, at, ','))
            return isAt(text, at, close) ? at + 1 : invalid;
        at = skipSpace(text, at + 1);
    }
}

} // namespace bk::walk
