// The part of Json that builds and edits.
#include "base/protocol/Json.h"

#include "base/platform/Bytes.h"
#include "base/platform/Memory.h"
#include "base/protocol/JsonString.h"

#include <algorithm>
#include <ranges>

namespace bk {
namespace {

void appendQuoted(QByteArray& out, std::string_view utf8)
{
    appendEscaped(out += '"', utf8);
    out += '"';
}

QByteArray roomFor(qsizetype size)
{
    QByteArray out;
    makeRoom(out, size + Json::padding);
    return out;
}

} // namespace

Json Json::fromValid(QByteArray text)
{
    if (text.capacity() < text.size() + padding)
        text.reserve(text.size() + padding);
    Json json;
    json.owner_ = std::move(text);
    json.raw_ = viewOf(json.owner_);
    return json;
}

Json Json::string(std::string_view utf8)
{
    QByteArray out = roomFor(std::ssize(utf8) + 2);
    appendQuoted(out, utf8);
    return fromValid(std::move(out));
}

Json Json::text(const QString& text)
{
    return string(text.toStdString());
}

Json Json::number(qint64 value)
{
    return fromValid(QByteArray::number(value));
}

Json Json::boolean(bool value)
{
    return value ? "true"_json : "false"_json;
}

Json Json::array(const std::vector<Json>& elements)
{
    qsizetype size = 2;
    for (const Json& element : elements)
        size += element.size() + 1;
    QByteArray out = roomFor(size);
    out += '[';
    for (const Json& element : elements)
        out.append(out.size() > 1 ? "," : "").append(element.raw_);
    return fromValid(std::move(out += ']'));
}

Json Json::object(const std::vector<Member>& members)
{
    qsizetype size = 2;
    for (const auto& [key, value] : members)
        size += std::ssize(key) + value.size() + 4;
    QByteArray out = roomFor(size);
    out += '{';
    for (const auto& [key, value] : members) {
        if (!value)
            continue;
        appendQuoted(out.append(out.size() > 1 ? "," : ""), key);
        out.append(':').append(value.raw_);
    }
    return fromValid(std::move(out += '}'));
}

Json::Type Json::type() const
{
    if (raw_.empty())
        return Type::Absent;
    switch (raw_.front()) {
    case '{': return Type::Object;
    case '[': return Type::Array;
    case '"': return Type::String;
    case 't':
    case 'f': return Type::Boolean;
    case 'n': return Type::Null;
    default: return Type::Number;
    }
}

std::string Json::toString() const
{
    const std::string_view content = isString() ? raw_.substr(1, raw_.size() - 2) : "";
    if (!content.contains('\\'))
        return std::string(content);
    QByteArray text;
    appendUnescaped(text, content);
    return text.toStdString();
}

QString Json::toText() const
{
    return wholeText(toString());
}

Json Json::operator[](std::string_view key) const
{
    return members()[key];
}

Json Json::with(std::string_view key, const Json& value) const
{
    Members all = members();
    const Json old = all[key];
    if (old && value)
        return replaced(old, value);
    if (!old && !value && isObject())
        return *this;
    std::erase_if(all, [key](const Member& member) { return member.key == key; });
    all.push_back({std::string(key), value});
    return object(all);
}

Json Json::appended(const Json& element) const
{
    const bool isEmpty = raw_.find_first_not_of(" \t\r\n", 1) == raw_.size() - 1;
    QByteArray out = roomFor(size() + element.size() + 1);
    out.append(raw_.substr(0, raw_.size() - 1)).append(isEmpty ? "" : ",").append(element.raw_);
    return fromValid(std::move(out += ']'));
}

Json Json::replaced(const Json& part, const Json& replacement) const
{
    const auto start = static_cast<size_t>(part.raw_.data() - raw_.data());
    QByteArray out = roomFor(size() - part.size() + replacement.size());
    out.append(raw_.substr(0, start)).append(replacement.raw_).append(raw_.substr(start + part.raw_.size()));
    Json json = fromValid(std::move(out));
    const auto isWithin = [this](std::string_view outer) {
        return bulk_.data() >= outer.data() && bulk_.data() < outer.data() + outer.size();
    };
    if (isWithin(raw_) && !isWithin(part.raw_))
        json.bulk_ = json.sliceAfterReplacing(*this, part, slice(bulk_)).raw_;
    return json;
}

Json Json::sliceAfterReplacing(const Json& before, const Json& part, const Json& slice) const
{
    if (!slice)
        return {};
    const qsizetype growth = slice.raw_.data() > part.raw_.data() ? size() - before.size() : 0;
    return sliceAt(slice.raw_.data() - before.raw_.data() + growth, slice.size());
}

Json Json::slice(std::string_view part) const
{
    Json json = *this;
    json.raw_ = part;
    return json;
}

Json Json::Members::operator[](std::string_view key) const
{
    const auto found = std::find_if(rbegin(), rend(), [key](const Member& member) { return member.key == key; });
    return found == rend() ? Json() : found->value;
}

} // namespace bk
