#include "manage/clients/JsonText.h"

#include "base/platform/Words.h"
#include "manage/clients/Scanning.h"

#include <algorithm>
#include <map>

namespace bk::clients {
namespace {

constexpr std::string_view lineEnds = "\r\n";
constexpr std::string_view anySpace = " \t\r\n";

/// Where the line ends, when only blanks are left on it.
std::optional<qsizetype> blankLineEnd(const QByteArray& text, qsizetype at)
{
    at = skipForward(text, at, blanks);
    return isAt(text, at, lineEnds) ? std::optional(at) : std::nullopt;
}

template <class Spans>
std::optional<size_t> lastNamed(const Spans& spans, const std::string& key)
{
    for (size_t index = spans.size(); index-- > 0;) {
        if (spans[index].key == key)
            return index;
    }
    return {};
}

} // namespace

/// One member's or element's place in the text.
struct JsonText::Span {
    std::string key;
    Json value;
    qsizetype begin;
    qsizetype end;
    std::optional<qsizetype> comma;
};

/// How new text is written. Both parts are empty on a single line.
struct JsonText::Layout {
    /// A line end and the indentation after it.
    QByteArray newline;
    QByteArray step;

    Layout deeper() const { return {newline + step, step}; }

    QByteArray member(const std::string& key, const Json& value) const
    {
        return Json::string(key).bytes() + ": " + render(value);
    }

    QByteArray render(const Json& value) const
    {
        QByteArrayList parts;
        if (value.isArray()) {
            for (const Json& element : value.elements())
                parts += render(element);
            return '[' + parts.join(", ") + ']';
        }
        const Layout inner = deeper();
        for (const Json::Member& item : value.members())
            parts += inner.newline + inner.member(item.key, item.value);
        return parts.isEmpty() ? value.bytes() : '{' + parts.join(newline.isEmpty() ? ", " : ",") + newline + '}';
    }
};

JsonText::JsonText(QByteArray text, Blanked blanked, Syntax syntax)
    : text_(std::move(text)), code_(std::move(blanked.code)), lineCommentEnds_(std::move(blanked.lineCommentEnds)),
      syntax_(syntax)
{
    rootOffset_ = skipForward(code_, 0, anySpace);
    root_ = Json::fromValid(blanked.standard.sliced(rootOffset_).trimmed());
}

Result<JsonText> JsonText::parse(QByteArray text, Syntax syntax)
{
    auto blanked = checkSyntax(text, syntax);
    if (!blanked)
        return fail(blanked.error());
    const qsizetype start = skipForward(blanked->code, 0, anySpace);
    if (start == text.size()) {
        const QByteArray lineEnd = lineEndOf(text);
        const QByteArray comments = text.trimmed().isEmpty() ? QByteArray() : text.trimmed() + lineEnd;
        return parse(comments + "{}" + lineEnd, syntax);
    }
    if (text.at(start) != '{')
        return fail(atLine(text, start, "it must hold one object, in { and }"));
    return JsonText(std::move(text), std::move(*blanked), syntax);
}

Json JsonText::value(const Path& path) const
{
    Json found = root_;
    for (const std::string& key : path)
        found = found[key];
    return found;
}

QByteArray JsonText::source(const Path& path) const
{
    const Json found = value(path);
    return found ? text_.sliced(offsetOf(found), found.size()) : QByteArray();
}

std::vector<WrittenMember> JsonText::membersOf(const Path& path) const
{
    const Json object = value(path);
    const std::vector<Span> spans = object.isObject() ? spansIn(object) : std::vector<Span>();
    std::map<std::string_view, const Span*> last;
    for (const Span& span : spans)
        last[span.key] = &span;
    std::vector<WrittenMember> members;
    for (const Span& span : spans) {
        if (last[span.key] == &span)
            members.push_back(
                {span.key, span.value, text_.sliced(offsetOf(span.value), span.value.size()), span.begin});
    }
    return members;
}

Result<JsonText> JsonText::with(const Path& path, const Json& value) const
{
    Json current = root_;
    qsizetype begin = rootOffset_;
    for (auto key = path.begin(); key != path.end(); ++key) {
        if (!current.isObject()) {
            const QString why = QString("\"%1\" must be an object").arg(QString::fromStdString(*std::prev(key)));
            return fail(atLine(text_, begin, why));
        }
        const std::vector<Span> spans = spansIn(current);
        const auto index = lastNamed(spans, *key);
        if (!index) {
            Json nested = value;
            for (auto inner = std::prev(path.end()); inner != key; --inner)
                nested = Json::object({{*inner, nested}});
            return parse(appended(current, startsLine(begin), *key, nested), syntax_);
        }
        current = spans[*index].value;
        begin = spans[*index].begin;
    }
    return withSource(path, layoutAt(begin, startsLine(begin)).render(value));
}

Result<JsonText> JsonText::withSource(const Path& path, const QByteArray& source) const
{
    const Json old = value(path);
    return old ? parse(QByteArray(text_).replace(offsetOf(old), old.size(), source), syntax_) : *this;
}

Result<JsonText> JsonText::without(const Path& path) const
{
    const Json object = value(Path(path.begin(), std::prev(path.end())));
    if (!object.isObject())
        return *this;
    const std::vector<Span> spans = spansIn(object);
    const auto index = lastNamed(spans, path.back());
    return index ? parse(removed(object, spans, *index), syntax_) : *this;
}

Result<JsonText> JsonText::withElementBefore(const Path& path, size_t index, const Json& element) const
{
    const std::vector<Span> spans = elementSpansIn(value(path));
    if (index >= spans.size())
        return *this;
    const qsizetype at = spans[index].begin;
    const Layout layout = layoutAt(at, startsLine(at));
    const QByteArray added = layout.render(element) + ',' + (layout.newline.isEmpty() ? " " : layout.newline);
    return parse(QByteArray(text_).insert(at, added), syntax_);
}

Result<JsonText> JsonText::withoutElement(const Path& path, size_t index) const
{
    const Json array = value(path);
    const std::vector<Span> spans = elementSpansIn(array);
    return index < spans.size() ? parse(removed(array, spans, index), syntax_) : *this;
}

qsizetype JsonText::offsetOf(const Json& part) const
{
    return rootOffset_ + (part.raw().data() - root_.raw().data());
}

std::vector<JsonText::Span> JsonText::spansIn(const Json& object) const
{
    std::vector<Span> spans;
    qsizetype at = offsetOf(object);
    for (Json::Member& member : object.members()) {
        const qsizetype begin = code_.indexOf('"', at);
        at = offsetOf(member.value) + member.value.size();
        spans.push_back({std::move(member.key), std::move(member.value), begin, at, commaAfter(at)});
    }
    return spans;
}

std::vector<JsonText::Span> JsonText::elementSpansIn(const Json& array) const
{
    std::vector<Span> spans;
    for (const Json& element : array.elements()) {
        const qsizetype end = offsetOf(element) + element.size();
        spans.push_back({{}, element, offsetOf(element), end, commaAfter(end)});
    }
    return spans;
}

std::optional<qsizetype> JsonText::commaAfter(qsizetype offset) const
{
    const qsizetype next = skipForward(code_, offset, anySpace);
    return code_[next] == ',' ? std::optional(next) : std::nullopt;
}

QByteArray JsonText::indentAt(qsizetype offset) const
{
    const qsizetype line = text_.lastIndexOf('\n', offset) + 1;
    return text_.sliced(line, skipForward(text_, line, blanks) - line);
}

bool JsonText::startsLine(qsizetype offset) const
{
    offset = skipBack(text_, offset, blanks);
    return offset == 0 || isAt(text_, offset - 1, lineEnds);
}

/// Anything put at such an offset would become part of the comment.
bool JsonText::endsLineComment(std::optional<qsizetype> offset) const
{
    return offset && std::ranges::binary_search(lineCommentEnds_, *offset);
}

JsonText::Layout JsonText::layoutAt(qsizetype offset, bool multiline) const
{
    if (!multiline)
        return {};
    const qsizetype firstKey = code_.indexOf('"');
    return {lineEndOf(text_) + indentAt(offset), firstKey >= 0 && startsLine(firstKey) ? indentAt(firstKey) : "  "};
}

QByteArray JsonText::appended(const Json& object, bool objectStartsLine, const std::string& key,
                              const Json& value) const
{
    const std::vector<Span> spans = spansIn(object);
    const qsizetype open = offsetOf(object);
    const qsizetype close = open + object.size() - 1;
    const qsizetype contentEnd = skipBack(text_, close, anySpace);
    const auto lineEnd = blankLineEnd(text_, contentEnd);
    QByteArray edited = text_;

    if (spans.empty()) {
        const Layout outer = layoutAt(open, objectStartsLine || lineEnd);
        const Layout inner = outer.deeper();
        const qsizetype at = lineEnd.value_or(contentEnd);
        return edited.replace(at, close - at, inner.newline + inner.member(key, value) + outer.newline);
    }

    const Span& last = spans.back();
    const bool multiline = endsLineComment(lineEnd) || startsLine(last.begin);
    const Layout layout = layoutAt(last.begin, multiline);
    const QByteArray member = layout.member(key, value) + (last.comma ? "," : "");
    if (multiline)
        edited.insert(lineEnd.value_or(contentEnd), layout.newline + member);
    else
        edited.insert(contentEnd, ' ' + member);
    return last.comma ? edited : edited.insert(last.end, ',');
}

QByteArray JsonText::removed(const Json& parent, const std::vector<Span>& spans, size_t index) const
{
    const Span& span = spans[index];
    QByteArray edited = text_;
    if (span.comma)
        edited.remove(*span.comma, 1);

    // What follows takes the member's place, unless that is the closing bracket: then the space before it goes.
    qsizetype from = span.begin;
    qsizetype to = skipForward(edited, span.end, anySpace);
    const qsizetype contentEnd = skipBack(text_, span.begin, anySpace);
    const auto lineEnd = blankLineEnd(text_, contentEnd);
    const bool wouldJoinComment = endsLineComment(lineEnd) && !blankLineEnd(edited, span.end);
    const bool isLast = isAt(edited, to, "]}");
    if (isLast && contentEnd == offsetOf(parent) + 1) {
        from = contentEnd;
    } else if (isLast && !wouldJoinComment) {
        from = lineEnd.value_or(contentEnd);
        to = span.end;
    }
    edited.remove(from, to - from);

    if (const auto commaBefore = index > 0 ? spans[index - 1].comma : std::nullopt; commaBefore && !span.comma)
        edited.remove(*commaBefore, 1);
    return edited;
}

} // namespace bk::clients
