// Finds a model's search text in stored text, ignoring the case of ASCII letters.
#pragma once

#include <QString>

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace bk {

class Finder {
public:
    /// In JSON it also finds the spellings that escapes give the text.
    Finder(std::string_view text, const QString& wanted, bool isJson);

    /// The first match at or after `from`, or npos. `from` must not decrease between calls.
    size_t next(size_t from);

private:
    struct Needle {
        std::string folded;
        /// Horspool's table: how far the search may move on after seeing this byte.
        std::array<unsigned short, 256> shifts;
        size_t match;
    };

    size_t find(const Needle& needle, size_t from) const;

    std::string_view text_;
    std::vector<Needle> needles_;
};

} // namespace bk
