// One stretch of a stored result that is paged in one way: by records if it is a JSON array, else as text.
#pragma once

#include "guard/Blob.h"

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

/// As in "1,200 records".
QString counted(qint64 count, const char* noun);
/// As in "2.1 MB".
QString sizeInWords(qint64 bytes);

struct Part {
    std::shared_ptr<Blob> blob;
    size_t begin = 0;
    size_t size = 0;
    /// What it is in the result, as in "content block 2"; empty for the only text.
    QString label;
    /// For a member of the result other than its content: the path that leads to it.
    std::string pointer;
    Shape shape;
    /// It says again what the content says, so the cursors pass it by.
    bool isRepeat = false;

    std::string_view text() const { return blob->text().substr(begin, size); }

    static Part holding(QByteArray text, const QString& label);
};

} // namespace bk
