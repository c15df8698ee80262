#include "manage/clients/TomlOutline.h"

#include "base/platform/Bytes.h"
#include "base/platform/Words.h"
#include "manage/clients/Scanning.h"
#include "manage/clients/TomlValues.h"

namespace bk::clients {
namespace {

constexpr size_t maxTomlDepth = 100;

class Outliner {
public:
    explicit Outliner(const QByteArray& text) : text_(text) {}

    Result<std::vector<TomlItem>> run()
    {
        TomlItem::Path section;
        // toml++ passes over a byte order mark.
        skip(byteOrderMark);
        for (skipSpace(); !atEnd(); skipSpace()) {
            const size_t index = items_.size();
            if (isAt("["))
                section = header();
            else
                assignment(TomlItem::Kind::Assignment, section);
            skipTo("\r\n");
            items_[index].end = at_;
        }
        if (tooDeepAt_)
            return fail(atLine(text_, *tooDeepAt_, QString("it nests deeper than %1 levels").arg(maxTomlDepth)));
        return std::move(items_);
    }

private:
    bool atEnd() const { return at_ >= text_.size(); }
    bool isAt(std::string_view characters) const { return clients::isAt(text_, at_, characters); }
    void skip(std::string_view characters) { at_ = skipForward(text_, at_, characters); }

    void stopIfTooDeep(size_t depth)
    {
        if (depth > maxTomlDepth && !atEnd())
            tooDeepAt_ = std::exchange(at_, text_.size());
    }

    void skipTo(std::string_view stops)
    {
        while (!atEnd() && !isAt(stops))
            ++at_;
    }

    void skipSpace()
    {
        for (skip(" \t\r\n"); isAt("#"); skip(" \t\r\n"))
            skipTo("\n");
    }

    TomlItem::Path header()
    {
        const qsizetype begin = at_;
        skip("[");
        items_.push_back({.kind = TomlItem::Kind::Header, .path = key({}), .begin = begin});
        return items_.back().path;
    }

    void assignment(TomlItem::Kind kind, const TomlItem::Path& parent)
    {
        TomlItem item{.kind = kind, .inherited = parent.size(), .begin = at_};
        item.path = key(parent);
        skip("= \t");
        item.valueBegin = at_;
        const size_t index = items_.size();
        items_.push_back(item);
        value(item.path);
        items_[index].end = items_[index].valueEnd = at_;
    }

    TomlItem::Path key(TomlItem::Path path)
    {
        do {
            skip(". \t");
            const qsizetype begin = at_;
            const bool quoted = isAt("\"'");
            quoted ? string() : skipTo(" \t.=]");
            const QByteArray written = text_.mid(begin, at_ - begin);
            path.push_back(quoted ? readToml("key = " + written).value_or(Json())["key"].toString()
                                  : written.toStdString());
            stopIfTooDeep(path.size());
            skip(" \t");
        } while (isAt("."));
        return path;
    }

    void value(const TomlItem::Path& path)
    {
        if (isAt("\"'"))
            return string();
        if (isAt("{"))
            return list([&] { assignment(TomlItem::Kind::Member, path); });
        if (isAt("[")) {
            const size_t listed = items_.size();
            list([&] { value(path); });
            return items_.resize(listed);
        }
        // A date and its time may have a space between them.
        const qsizetype begin = at_;
        skipTo(",]}#\r\n");
        at_ = std::max(begin, skipBack(text_, at_, blanks));
    }

    template <class ReadItem>
    void list(ReadItem readItem)
    {
        ++at_;
        stopIfTooDeep(++openLists_);
        for (skipSpace(); !atEnd() && !isAt("]}"); skipSpace()) {
            if (isAt(","))
                ++at_;
            else
                readItem();
        }
        --openLists_;
        ++at_;
    }

    void string()
    {
        const char quote = text_[at_];
        const auto isNext = [this](const QByteArray& part) {
            return QByteArrayView(text_).sliced(at_).startsWith(part);
        };
        const QByteArray fence(isNext(QByteArray(3, quote)) ? 3 : 1, quote);
        at_ += fence.size();
        while (!atEnd() && !isNext(fence))
            at_ += quote == '"' && isAt("\\") ? 2 : 1;
        // A long string may end in quotes of its own.
        skip({&quote, 1});
    }

    const QByteArray& text_;
    qsizetype at_ = 0;
    size_t openLists_ = 0;
    std::optional<qsizetype> tooDeepAt_;
    std::vector<TomlItem> items_;
};

} // namespace

Result<std::vector<TomlItem>> outlineOf(const QByteArray& text)
{
    return Outliner(text).run();
}

} // namespace bk::clients
