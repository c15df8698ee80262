// Cuts a stream of bytes into lines, in time linear in its length and in bounded memory.
#pragma once

#include "base/protocol/Message.h"

namespace bk {

struct Line {
    /// Without its line end. Of an oversize line, only the first and last bytes.
    QByteArray text;
    bool oversize = false;
};

class LineReader {
public:
    explicit LineReader(qsizetype limit = maxMessageBytes) : limit_(limit) {}

    /// Consumes `bytes` up to the end of the next line that is not blank. Nothing when they run out first.
    std::optional<Line> next(std::string_view& bytes);
    /// The last line, which needs no line end.
    std::optional<Line> finish();

private:
    void append(std::string_view bytes);

    qsizetype limit_;
    Line line_;
};

} // namespace bk
