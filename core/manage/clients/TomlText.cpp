#include "manage/clients/TomlText.h"

#include "base/platform/Words.h"
#include "manage/clients/Scanning.h"
#include "manage/clients/TomlValues.h"

#include <algorithm>
#include <ranges>

namespace bk::clients {
namespace {

using Keys = std::span<const std::string>;
using Kind = TomlItem::Kind;

bool isWithin(Keys path, Keys ancestor)
{
    return path.size() >= ancestor.size() && std::ranges::equal(path.first(ancestor.size()), ancestor);
}

Json valueAt(Json table, Keys path)
{
    for (const std::string& key : path)
        table = table[key];
    return table;
}

/// Also drops the parents that this leaves empty, since TOML need not declare them.
Json allBut(const Json& table, Keys path)
{
    const Json rest = path.size() > 1 ? allBut(table[path.front()], path.subspan(1)) : Json();
    return table.with(path.front(), rest.members().empty() ? Json() : rest);
}

qsizetype beforeLineEnd(const QByteArray& text, qsizetype at)
{
    if (!isAt(text, at - 1, "\n"))
        return at;
    return at - (isAt(text, at - 2, "\r") ? 2 : 1);
}

qsizetype afterLineEnd(const QByteArray& text, qsizetype at)
{
    at = skipForward(text, at, "\r");
    return isAt(text, at, "\n") ? at + 1 : at;
}

} // namespace

/// A run of items that all belong to one value, with the comments between them.
struct TomlText::Piece {
    const TomlItem* first;
    qsizetype end;

    /// Takes it out along with the separator that with() puts before new text.
    void cutFrom(QByteArray& text) const
    {
        qsizetype from = skipBack(text, first->begin, blanks);
        qsizetype to = end;
        if (first->kind != Kind::Member) {
            const bool startsFile = from == 0;
            for (int lines = first->kind == Kind::Header ? 2 : 1; lines > 0; --lines) {
                from = beforeLineEnd(text, from);
                to = startsFile ? afterLineEnd(text, to) : to;
            }
        } else if (isAt(text, from - 1, ",")) {
            --from;
        } else {
            from = first->begin;
            if (const qsizetype next = skipForward(text, to, blanks); isAt(text, next, ","))
                to = skipForward(text, next + 1, blanks);
        }
        text.remove(from, to - from);
    }
};

Result<TomlText> TomlText::parse(QByteArray text)
{
    auto items = outlineOf(text);
    if (!items)
        return fail(items.error());
    return readToml(text).transform([&](const Json& root) {
        TomlText parsed;
        parsed.root_ = root;
        parsed.items_ = std::move(*items);
        parsed.text_ = std::move(text);
        return parsed;
    });
}

Json TomlText::value(const Path& path) const
{
    return valueAt(root_, path);
}

std::vector<WrittenMember> TomlText::membersOf(const Path& path) const
{
    const auto pieces = piecesIn(path);
    std::vector<WrittenMember> members;
    for (const auto& [key, content] : value(path).members()) {
        const Pieces& own = pieces.at(key);
        QByteArrayList parts;
        for (const Piece& piece : own)
            parts += text_.sliced(piece.first->begin, piece.end - piece.first->begin);
        const TomlItem& first = *own.front().first;
        members.push_back(
            {key, content, parts.join(first.kind == Kind::Member ? ", " : lineEndOf(text_)), first.begin});
    }
    std::ranges::sort(members, {}, &WrittenMember::offset);
    return members;
}

Result<TomlText> TomlText::with(const Path& path, const Json& value) const
{
    const Pieces pieces = piecesOf(path);
    if (pieces.empty())
        return added(path, value).and_then([&](const QByteArray& edited) { return checked(edited, path); });
    const TomlItem& first = *pieces.front().first;
    if (first.kind == Kind::Header)
        return withSource(path, section(path, value));
    if (first.path != path)
        return withSource(path, tomlAssignment(Keys(path).subspan(first.inherited), value));
    return checked(QByteArray(text_).replace(first.valueBegin, first.valueEnd - first.valueBegin, tomlValue(value)),
                   path);
}

Result<TomlText> TomlText::withSource(const Path& path, const QByteArray& source) const
{
    const Pieces pieces = piecesOf(path);
    if (pieces.empty())
        return *this;
    QByteArray edited = text_;
    for (size_t index = pieces.size() - 1; index > 0; --index)
        pieces[index].cutFrom(edited);
    const qsizetype begin = pieces.front().first->begin;
    return checked(edited.replace(begin, pieces.front().end - begin, source), path);
}

Result<TomlText> TomlText::without(const Path& path) const
{
    QByteArray edited = text_;
    for (Pieces pieces = piecesOf(path); !pieces.empty(); pieces.pop_back())
        pieces.back().cutFrom(edited);
    return checked(edited, path);
}

std::map<std::string, TomlText::Pieces> TomlText::piecesIn(const Path& table) const
{
    std::map<std::string, Pieces> pieces;
    const Pieces* previous = nullptr;
    for (const TomlItem& item : items_) {
        const bool belongs = item.path.size() > table.size() && isWithin(item.path, table);
        Pieces* own = belongs ? &pieces[item.path[table.size()]] : nullptr;
        if (belongs && own == previous)
            own->back().end = std::max(own->back().end, item.end);
        else if (belongs)
            own->push_back({&item, item.end});
        previous = own;
    }
    return pieces;
}

TomlText::Pieces TomlText::piecesOf(const Path& path) const
{
    return piecesIn(Path(path.begin(), std::prev(path.end())))[path.back()];
}

QByteArray TomlText::section(const Path& path, const Json& table) const
{
    return (QByteArrayList{'[' + tomlKey(path) + ']'} + tomlAssignments(table)).join(lineEndOf(text_));
}

Result<QByteArray> TomlText::added(const Path& path, const Json& value) const
{
    Keys parent = Keys(path).first(path.size() - 1);
    while (!valueAt(root_, parent))
        parent = parent.first(parent.size() - 1);
    const auto last = [this](auto matches) {
        const auto found = std::find_if(items_.rbegin(), items_.rend(), matches);
        return found == items_.rend() ? nullptr : &*found;
    };
    if (!valueAt(root_, parent).isObject()) {
        const TomlItem* culprit = last([&](const TomlItem& item) { return isWithin(item.path, parent); });
        return fail(atLine(text_, culprit != nullptr ? culprit->begin : 0,
                           QString("\"%1\" must be a table").arg(QString::fromStdString(parent.back()))));
    }

    QByteArray edited = text_;
    // Nothing can be added to an inline table from outside its braces.
    if (const TomlItem* braces =
            last([&](const TomlItem& item) { return item.kind != Kind::Header && isWithin(parent, item.path); })) {
        const qsizetype at = skipBack(text_, braces->valueEnd - 1, blanks);
        const QByteArray member = tomlAssignment(Keys(path).subspan(braces->path.size()), value);
        return edited.insert(at, at == braces->valueBegin + 1 ? member : ", " + member);
    }
    const QByteArray lineEnd = lineEndOf(text_);
    const TomlItem* sibling = last([&](const TomlItem& item) {
        return item.kind == Kind::Header
                   ? std::ranges::equal(item.path, parent)
                   : item.kind == Kind::Assignment && item.inherited <= parent.size() && isWithin(item.path, parent);
    });
    if (sibling != nullptr && !value.isObject()) {
        const size_t inherited = sibling->kind == Kind::Header ? parent.size() : sibling->inherited;
        return edited.insert(sibling->end, lineEnd + tomlAssignment(Keys(path).subspan(inherited), value));
    }
    const Path table = value.isObject() ? path : Path(path.begin(), std::prev(path.end()));
    const QByteArray lines = section(table, value.isObject() ? value : Json().with(path.back(), value));
    if (text_.isEmpty())
        return lines + lineEnd;
    return edited.insert(beforeLineEnd(text_, text_.size()), lineEnd + lineEnd + lines);
}

Result<TomlText> TomlText::checked(QByteArray edited, const Path& path) const
{
    auto result = parse(std::move(edited));
    if (result && allBut(result->root_, path) == allBut(root_, path))
        return result;
    return fail(QString("%1 cannot be changed without disturbing what is around it; give it a section of its own")
                    .arg(QString::fromUtf8(tomlKey(path))));
}

} // namespace bk::clients
