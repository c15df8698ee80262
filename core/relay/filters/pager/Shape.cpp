#include "relay/filters/pager/Shape.h"

#include "base/platform/Log.h"
#include "base/platform/Words.h"
#include "relay/filters/pager/JsonWalk.h"

#include <vector>

namespace bk {
namespace {

constexpr size_t maxKeysNamed = 12;
constexpr size_t maxArraysNamed = 3;
constexpr size_t maxScanDepth = 5;

QString keyInWords(std::string_view token)
{
    return log::excerpt(QString::fromStdString(walk::decode(token)), 40);
}

/// As in "{id, title}"; empty for a value that is no object.
QString keysOf(std::string_view text, size_t at)
{
    QStringList keys;
    if (walk::isAt(text, at, '{')) {
        walk::children(text, at, [&](const walk::Child& child) {
            keys += child.index < maxKeysNamed ? keyInWords(child.key) : "…";
            return child.index < maxKeysNamed ? walk::skipValue(text, child.start) : walk::invalid;
        });
    }
    return keys.isEmpty() ? QString() : '{' + keys.join(", ") + '}';
}

/// Finds an object's members and its largest arrays in one pass.
class ShapeScanner {
public:
    explicit ShapeScanner(std::string_view text) : text_(text), skip_(text) {}

    size_t visit(size_t at, qint64& count)
    {
        if (path_.size() >= maxScanDepth || (text_[at] != '{' && text_[at] != '['))
            return skip_(at);
        size_t largestChild = 0;
        const size_t end = walk::children(text_, at, [&](const walk::Child& child) {
            qint64 inner = 0;
            // Arrays inside the later records of an array are seldom notable, and skipping is quicker.
            const bool isSkipped = child.key.empty() && child.index > 0 && largestChild < text_.size() / 100;
            path_.push_back(child);
            const size_t childEnd = isSkipped ? skip_(child.start) : visit(child.start, inner);
            path_.pop_back();
            largestChild = std::max(largestChild, childEnd - child.start);
            if (path_.empty() && childEnd != walk::invalid)
                noteMember(child, childEnd - child.start, inner);
            ++count;
            return childEnd;
        });
        if (end != walk::invalid && text_[at] == '[' && end - at >= text_.size() / 50 && count > 1)
            noteArray(at, end - at, count);
        return end;
    }

    void describe(Shape& shape)
    {
        // An array of many records is what paging by `path` is good for.
        std::ranges::stable_sort(arrays_, std::greater(), &Array::count);
        arrays_.resize(std::min(arrays_.size(), maxArraysNamed));
        shape.outline = "Its members: " + members_.join(", ") + '.';
        QStringList words;
        for (const Array& array : arrays_)
            words += array.words;
        if (!arrays_.empty()) {
            shape.outline += " Its longest arrays: " + words.join("; ") + '.';
            shape.largestArray = arrays_.front().pointer;
        }
    }

private:
    struct Array {
        QString pointer;
        QString words;
        qint64 count = 0;
    };

    void noteMember(const walk::Child& child, size_t size, qint64 count)
    {
        // A late member that holds most of the object matters more than the limit.
        if (child.index >= maxKeysNamed && size < text_.size() / 5) {
            if (!members_.last().endsWith("…"))
                members_ += "…";
            return;
        }
        QString words = keyInWords(child.key);
        const char first = text_[child.start];
        if (first == '[' || first == '{')
            words +=
                QString(" (%1, %2)").arg(counted(count, first == '[' ? "record" : "member"), sizeInWords(qint64(size)));
        else if (size > 200)
            words += QString(" (text, %1)").arg(sizeInWords(qint64(size)));
        members_ += words;
    }

    void noteArray(size_t at, size_t size, qint64 count)
    {
        std::string pointer;
        for (const walk::Child& step : path_)
            pointer += walk::pointerStep(step.key, step.index);
        if (pointer.size() > 120)
            return;
        const QString keys = keysOf(text_, walk::skipSpace(text_, at + 1));
        const QString path = QString::fromStdString(pointer);
        arrays_.push_back({path,
                           QString("%1 (%2, %3%4)")
                               .arg(path, counted(count, "record"), sizeInWords(qint64(size)),
                                    keys.isEmpty() ? keys : ", like " + keys),
                           count});
    }

    std::string_view text_;
    walk::Skipper skip_;
    std::vector<walk::Child> path_;
    QStringList members_;
    std::vector<Array> arrays_;
};

} // namespace

Shape shapeOf(std::string_view text)
{
    const size_t start = walk::skipSpace(text, 0);
    Shape shape;
    size_t end = walk::invalid;
    if (walk::isAt(text, start, '[')) {
        shape.kind = Shape::Kind::Array;
        walk::Skipper skip(text);
        end = walk::children(text, start, [&](const walk::Child& child) {
            ++shape.count;
            return skip(child.start);
        });
        if (const QString keys = keysOf(text, walk::skipSpace(text, start + 1)); !keys.isEmpty())
            shape.outline = QString("The first record has the keys %1.").arg(keys);
    } else if (walk::isAt(text, start, '{')) {
        shape.kind = Shape::Kind::Object;
        ShapeScanner scanner(text);
        end = scanner.visit(start, shape.count);
        scanner.describe(shape);
    }
    if (walk::skipSpace(text, end) == text.size())
        return shape;
    shape = {};
    for (size_t at = 0; at < text.size(); at = std::min(text.find('\n', at), text.size()) + 1)
        ++shape.count;
    return shape;
}

} // namespace bk
