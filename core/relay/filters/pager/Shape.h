// What a stored text is, as far as paging and the summary need to know: its kind, its count and an outline in words.
#pragma once

#include <QString>

#include <string_view>

namespace bk {

struct Shape {
    enum class Kind { Text, Array, Object };

    Kind kind = Kind::Text;
    /// Lines, records or members.
    qint64 count = 0;
    /// What is inside, in words: a record's keys, or an object's members and its largest arrays.
    QString outline;
    /// The JSON Pointer of an object's largest array, if it has a notable one.
    QString largestArray;
};

/// Reads the text once.
Shape shapeOf(std::string_view text);

} // namespace bk
