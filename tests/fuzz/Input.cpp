#include "tests/fuzz/Input.h"

namespace bk::fuzz {

QByteArray expanded(QByteArray input)
{
    constexpr qsizetype copies = 32;
    constexpr qsizetype largest = 40'000;
    // Brackets may nest, and the first to close is the innermost.
    for (qsizetype close = 0; (close = input.indexOf(">>", close)) >= 0;) {
        const qsizetype open = input.lastIndexOf("<<", close);
        if (open < 0 || input.size() + (close - open) * copies > largest)
            break;
        const QByteArray run = input.sliced(open + 2, close - open - 2).repeated(copies);
        input.replace(open, close + 2 - open, run);
        close = open + run.size();
    }
    return input;
}

QByteArray takeLine(QByteArray& input)
{
    const qsizetype end = input.indexOf('\n');
    const QByteArray line = end < 0 ? input : input.first(end);
    input.remove(0, line.size() + 1);
    return line;
}

bool isJsonLine(const Json& json)
{
    return Json::parse(json.bytes()) && json.raw().find_first_of("\r\n") == std::string_view::npos;
}

} // namespace bk::fuzz
