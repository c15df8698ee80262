// One stretch of a stored result that is paged in one way: by records if it is a JSON array, else as text.
#pragma once

#include "relay/filters/pager/Blob.h"
#include "relay/filters/pager/Shape.h"

namespace bk {

struct Part {
    std::shared_ptr<Blob> blob;
    size_t begin = 0;
    size_t size = 0;
    /// What it is in the result, as in "content block 2"; empty for the only text.
    QString label;
    /// For a member of the result other than its content: the path that leads to it.
    std::string pointer;
    Shape shape;
    /// It repeats the content, so cursors skip it.
    bool isRepeat = false;

    std::string_view text() const { return blob->text().substr(begin, size); }

    static Part holding(QByteArray text, const QString& label);
};

} // namespace bk
