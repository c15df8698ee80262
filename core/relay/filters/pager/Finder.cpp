#include "relay/filters/pager/Finder.h"

#include "base/protocol/Json.h"

#include <set>

namespace bk {
namespace {

unsigned char fold(char character)
{
    return static_cast<unsigned char>(character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character);
}

/// As it stands, and as JavaScript, Python and PHP would write it in a string.
std::set<QByteArray> spellings(const QString& wanted, bool isJson)
{
    if (!isJson)
        return {wanted.toUtf8()};
    const QByteArray quoted = Json::text(wanted).bytes();
    const QByteArray escaped = quoted.sliced(1).chopped(1);
    QByteArray ascii;
    for (const QChar unit : QString::fromUtf8(quoted).sliced(1).chopped(1)) {
        if (unit.unicode() < 0x80)
            ascii += unit.toLatin1();
        else
            ascii += "\\u" + QByteArray::number(unit.unicode(), 16).rightJustified(4, '0');
    }
    return {wanted.toUtf8(), escaped, ascii, QByteArray(ascii).replace('/', "\\/")};
}

} // namespace

Finder::Finder(std::string_view text, const QString& wanted, bool isJson) : text_(text)
{
    for (const QByteArray& spelling : spellings(wanted, isJson)) {
        Needle& needle = needles_.emplace_back();
        std::ranges::transform(spelling, std::back_inserter(needle.folded), fold);
        needle.shifts.fill(static_cast<unsigned short>(spelling.size()));
        for (qsizetype at = 0; at + 1 < spelling.size(); ++at)
            needle.shifts[fold(spelling[at])] = static_cast<unsigned short>(spelling.size() - 1 - at);
        for (char letter = 'A'; letter <= 'Z'; ++letter)
            needle.shifts[static_cast<unsigned char>(letter)] = needle.shifts[fold(letter)];
        needle.match = find(needle, 0);
    }
}

size_t Finder::next(size_t from)
{
    size_t first = std::string_view::npos;
    for (Needle& needle : needles_) {
        if (needle.match < from)
            needle.match = find(needle, from);
        first = std::min(first, needle.match);
    }
    return first;
}

size_t Finder::find(const Needle& needle, size_t from) const
{
    const size_t length = needle.folded.size();
    const auto matches = [](char wanted, char seen) { return static_cast<unsigned char>(wanted) == fold(seen); };
    for (size_t last = from + length - 1; last < text_.size();
         last += needle.shifts[static_cast<unsigned char>(text_[last])]) {
        if (matches(needle.folded.back(), text_[last])
            && std::equal(needle.folded.begin(), needle.folded.end(), text_.begin() + last + 1 - length, matches))
            return last + 1 - length;
    }
    return std::string_view::npos;
}

} // namespace bk
