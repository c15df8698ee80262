#include "relay/filters/pager/Query.h"

#include "base/platform/Log.h"
#include "base/platform/Words.h"
#include "base/protocol/Json.h"
#include "relay/filters/pager/Finder.h"
#include "relay/filters/pager/JsonWalk.h"

#include <set>

namespace bk {
namespace {

/// The value that a JSON Pointer names, or the part of the pointer that leads nowhere.
std::expected<std::string_view, std::string> resolve(std::string_view text, std::string_view pointer)
{
    walk::Skipper skip(text);
    size_t at = walk::skipSpace(text, 0);
    for (size_t done = 0; done < pointer.size();) {
        const std::string_view step = pointer.substr(done, pointer.find('/', done + 1) - done);
        const size_t index = QByteArray(step.data() + 1, std::ssize(step) - 1).toULongLong();
        size_t found = walk::invalid;
        walk::children(text, at, [&](const walk::Child& child) {
            if ((!child.key.empty() || child.index == index) && walk::pointerStep(child.key, child.index) == step)
                found = child.start;
            return found == walk::invalid ? skip(child.start) : walk::invalid;
        });
        done += step.size();
        if (found == walk::invalid)
            return std::unexpected(std::string(pointer.substr(0, done)));
        at = found;
    }
    const size_t end = skip(at);
    if (end == walk::invalid)
        return std::unexpected(std::string(pointer));
    return text.substr(at, end - at);
}

/// Plain text has no paths, but a model needs the lines around a match, and the end of a log.
std::optional<Part> linesFrom(const Part& part, qint64 first)
{
    if (first < 1 || first > part.shape.count)
        return {};
    const std::string_view text = part.text();
    size_t at = 0;
    for (qint64 line = 1; line < first; ++line)
        at = text.find('\n', at) + 1;
    return Part{.blob = part.blob,
                .begin = part.begin + at,
                .size = part.size - at,
                .label = QString("the text from line %1 on").arg(first),
                .shape = {.count = part.shape.count - first + 1}};
}

Result<Part> partAt(const std::vector<Part>& parts, const QString& path)
{
    const std::string pointer = (path.startsWith('/') ? path : '/' + path).toStdString();
    std::string missingPath;
    QString outline;
    for (const Part& part : parts) {
        const bool isNamed = !part.pointer.empty() && (pointer + '/').starts_with(part.pointer + '/');
        if (part.shape.kind == Shape::Kind::Text && part.pointer.empty())
            continue;
        const std::string_view text = part.text();
        const size_t prefix = isNamed ? part.pointer.size() : 0;
        const auto value = resolve(text, std::string_view(pointer).substr(prefix));
        const QString label = "the value at " + log::excerpt(path, 120);
        if (value && value->starts_with('"'))
            return Part::holding(QByteArray::fromStdString(walk::decode(*value)), label);
        if (value) {
            const auto begin = part.begin + static_cast<size_t>(value->data() - text.data());
            return Part{
                .blob = part.blob, .begin = begin, .size = value->size(), .label = label, .shape = shapeOf(*value)};
        }
        if (prefix + value.error().size() > missingPath.size()) {
            missingPath = pointer.substr(0, prefix) + value.error();
            const std::string_view parent = std::string_view(value.error()).substr(0, value.error().rfind('/'));
            const Shape shape = shapeOf(resolve(text, parent).value_or(""));
            outline =
                shape.kind == Shape::Kind::Array
                    ? QString("Its parent is an array of %1, counted from /0.").arg(counted(shape.count, "record"))
                : shape.kind == Shape::Kind::Object ? "Its parent is an object. " + shape.outline
                                                    : "Its parent is a single value.";
        }
    }
    for (const Part& part : parts) {
        if (const auto lines = part.shape.kind == Shape::Kind::Text
                                   ? linesFrom(part, QByteArray(pointer.c_str() + 1).toLongLong())
                                   : std::nullopt)
            return *lines;
    }
    if (missingPath.empty())
        return fail(
            R"(this result is plain text, so "path" can only be the number of one of its lines, such as "/1".)");
    return fail(
        QString("there is nothing at %1. %2").arg(log::excerpt(QString::fromStdString(missingPath), 120), outline));
}

/// Keeps some members of objects, and leaves any other value whole.
class Projection {
public:
    explicit Projection(const QStringList& fields)
    {
        for (const QString& field : fields)
            keys_.insert(field.toStdString());
    }

    void append(QByteArray& out, std::string_view value)
    {
        if (keys_.empty() || !value.starts_with('{')) {
            out.append(value);
            return;
        }
        hasSeenObject_ = true;
        out += '{';
        walk::children(value, 0, [&](const walk::Child& child) {
            const size_t end = walk::skipValue(value, child.start);
            if (keys_.contains(walk::decode(child.key))) {
                out.append(out.back() == '{' ? "" : ",").append(child.key).append(':');
                out.append(value.substr(child.start, end - child.start));
                hasKept_ = true;
            }
            return end;
        });
        out += '}';
    }

    bool matchedNoField() const { return hasSeenObject_ && !hasKept_; }

private:
    std::set<std::string> keys_;
    bool hasSeenObject_ = false;
    bool hasKept_ = false;
};

QByteArray& startRecord(QByteArray& array)
{
    return array.append(array.isEmpty() ? '[' : ',');
}

QByteArray matchingRecords(std::string_view text, std::optional<Finder> finder, Projection& projection)
{
    QByteArray out;
    walk::Skipper skip(text);
    walk::children(text, walk::skipSpace(text, 0), [&](const walk::Child& child) {
        const size_t match = finder ? finder->next(child.start) : child.start;
        const size_t end = match == walk::invalid ? match : skip(child.start);
        if (match < end)
            projection.append(startRecord(out), text.substr(child.start, end - child.start));
        return end;
    });
    return out.isEmpty() ? out : std::move(out += ']');
}

/// Collects {"path", "value"} for the first value on the way to each match that is small enough to be a record.
struct ObjectSearch {
    static constexpr int maxDepth = 16;

    void visit(size_t at, const std::string& pointer, int depth)
    {
        walk::Skipper skip(text);
        walk::children(text, at, [&](const walk::Child& child) {
            const size_t from = child.key.empty() ? child.start : static_cast<size_t>(child.key.data() - text.data());
            const size_t match = finder.next(from);
            const size_t end = match == walk::invalid ? match : skip(child.start);
            if (match >= end)
                return end;
            const std::string_view value = text.substr(child.start, end - child.start);
            const std::string path = pointer + walk::pointerStep(child.key, child.index);
            const bool isLarge = value.size() > maxMatchBytes;
            const bool descends = depth < maxDepth && (value.starts_with('[') || (isLarge && value.starts_with('{')));
            if (!descends || match < child.start) {
                startRecord(out).append(R"({"path":)").append(Json::string(path).raw());
                if (isLarge)
                    out.append(R"(,"tooLargeToShow":")" + sizeInWords(std::ssize(value)).toUtf8() + '"');
                else
                    projection.append(out.append(R"(,"value":)"), value);
                out += '}';
            }
            if (descends)
                visit(child.start, path, depth + 1);
            return end;
        });
    }

    std::string_view text;
    Finder finder;
    Projection& projection;
    size_t maxMatchBytes;
    QByteArray out;
};

/// Each line with its number. Of a long line, only what is around each match.
QByteArray matchingLines(std::string_view text, Finder finder)
{
    constexpr size_t reach = 300;
    const auto characterStart = [text](size_t at) {
        while (at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0) == 0x80)
            ++at;
        return at;
    };
    QByteArray out;
    qint64 number = 1;
    size_t lineStart = 0;
    size_t lineEnd = std::min(text.find('\n'), text.size());
    for (size_t match = finder.next(0); match != walk::invalid;) {
        for (; lineEnd < match; ++number) {
            lineStart = lineEnd + 1;
            lineEnd = std::min(text.find('\n', lineStart), text.size());
        }
        const size_t begin = match - lineStart > reach ? characterStart(match - reach) : lineStart;
        const size_t end = lineEnd - match > 2 * reach ? characterStart(match + 2 * reach) : lineEnd;
        out.append(QByteArray::number(number) + (begin > lineStart ? ": …" : ": "));
        out.append(text.substr(begin, end - begin)).append(end < lineEnd ? "…\n" : "\n");
        match = finder.next(end < lineEnd ? match + reach : end + 1);
    }
    return out;
}

/// Nothing when the search finds nothing in it.
std::optional<Part> filtered(const Part& part, const Query& query, Projection& projection, size_t maxMatchBytes)
{
    const std::string_view text = part.text();
    const Shape::Kind kind = part.shape.kind;
    const QString within = part.label.isEmpty() ? QString() : " in " + part.label;
    QByteArray out;
    if (query.search.isEmpty()) {
        if (query.fields.isEmpty() || kind == Shape::Kind::Text || part.shape.count == 0)
            return part;
        if (kind == Shape::Kind::Array)
            out = matchingRecords(text, {}, projection);
        else
            projection.append(out, text.substr(walk::skipSpace(text, 0)));
        return Part::holding(std::move(out), "the chosen fields" + within);
    }
    Finder finder(text, query.search, kind != Shape::Kind::Text);
    QString label;
    if (kind == Shape::Kind::Array) {
        out = matchingRecords(text, std::move(finder), projection);
        label = QString("the matches among %1").arg(counted(part.shape.count, "record"));
    } else if (kind == Shape::Kind::Object) {
        ObjectSearch search{text, std::move(finder), projection, maxMatchBytes};
        search.visit(walk::skipSpace(text, 0), query.path.toStdString(), 0);
        out = search.out.isEmpty() ? search.out : std::move(search.out += ']');
        label = "the matches, each with its path";
    } else {
        out = matchingLines(text, std::move(finder));
        label = QString("the numbered matches among %1").arg(counted(part.shape.count, "line"));
    }
    if (out.isEmpty())
        return {};
    return Part::holding(std::move(out), label + within);
}

} // namespace

Result<std::vector<Part>> narrow(const std::vector<Part>& parts, const Query& query, size_t maxMatchBytes)
{
    std::vector<Part> sources = parts;
    if (!query.path.isEmpty()) {
        const auto part = partAt(parts, query.path);
        if (!part)
            return fail(part.error());
        sources = {*part};
    }
    std::erase_if(sources, std::mem_fn(&Part::isRepeat));
    Projection projection(query.fields);
    std::vector<Part> narrowed;
    for (const Part& source : sources) {
        if (auto part = filtered(source, query, projection, maxMatchBytes))
            narrowed.push_back(std::move(*part));
    }
    if (projection.matchedNoField())
        return fail(R"(none of these "fields" exists. )" + sources.front().shape.outline);
    if (narrowed.empty())
        narrowed.push_back(
            Part::holding("[]", "nothing matches; search looks for the exact text, so try a shorter one"));
    return narrowed;
}

} // namespace bk
