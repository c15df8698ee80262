// Cuts one page out of a part.
#pragma once

#include "relay/filters/pager/Part.h"

#include <optional>

namespace bk {

/// Where a page begins within a part.
struct Place {
    size_t offset = 0;
    /// The records or whole lines before it.
    qint64 index = 0;
    /// Inside a record that is larger than a page: where that record ends.
    size_t recordEnd = 0;
};

struct Page {
    enum class Kind { Records, PieceOfRecord, Text };

    Kind kind = Kind::Text;
    QByteArray text;
    Place from;
    Place next;
    bool endsPart = false;
};

/// The page takes at most `room` bytes as a JSON string, but always holds at least one character.
Page cutPage(const Part& part, const Place& from, qsizetype room, int maxRecords);

/// Where the record with this index begins in an array; the start for any other part.
Place placeOfRecord(const Part& part, qint64 index);

} // namespace bk
