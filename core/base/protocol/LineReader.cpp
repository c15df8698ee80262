#include "base/protocol/LineReader.h"

#include "base/platform/Memory.h"

#include <algorithm>

namespace bk {

std::optional<Line> LineReader::next(std::string_view& bytes)
{
    while (!bytes.empty()) {
        const size_t end = bytes.find('\n');
        append(bytes.substr(0, end));
        bytes.remove_prefix(end == std::string_view::npos ? bytes.size() : end + 1);
        if (end == std::string_view::npos)
            break;
        if (auto line = finish())
            return line;
    }
    return {};
}

std::optional<Line> LineReader::finish()
{
    Line line = std::exchange(line_, {});
    if (std::ranges::all_of(std::as_const(line.text), [](char c) { return c == ' ' || c == '\t' || c == '\r'; }))
        return {};
    if (line.text.endsWith('\r'))
        line.text.chop(1);
    return line;
}

void LineReader::append(std::string_view bytes)
{
    QByteArray& text = line_.text;
    const qsizetype size = text.size() + std::ssize(bytes);
    makeRoom(text, size + Json::padding);
    text.append(bytes);
    line_.oversize = line_.oversize || size > limit_;
    if (line_.oversize)
        text = endsOf(text);
}

} // namespace bk
