// JSON kept as the text it arrived in. Reading takes slices and editing joins them, so numbers, escapes and
// key order are never rewritten.
#pragma once

#include "base/platform/Result.h"

#include <QByteArray>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bk {

/// One valid JSON value, or no value at all. Copies and slices share one buffer.
class Json {
public:
    enum class Type { Absent, Null, Boolean, Number, String, Array, Object };
    struct Member;
    class Members;

    /// Spare capacity that lets parse() use a buffer without copying it.
    static constexpr qsizetype padding = 64;
    static constexpr int maxDepth = 512;
    /// Of one object. Taking an object apart costs about 100 bytes a member.
    static constexpr size_t maxMembers = 1'000'000;

    Json() = default;

    static Result<Json> parse(QByteArray text);
    /// For text that is valid by construction.
    static Json fromValid(QByteArray text);
    static Json string(std::string_view utf8);
    static Json text(const QString& text);
    static Json number(qint64 value);
    static Json boolean(bool value);
    static Json array(const std::vector<Json>& elements);
    /// Members with no value are left out.
    static Json object(const std::vector<Member>& members);

    explicit operator bool() const { return !raw_.empty(); }
    Type type() const;
    bool isObject() const { return type() == Type::Object; }
    bool isArray() const { return type() == Type::Array; }
    bool isString() const { return type() == Type::String; }
    bool isTrue() const { return raw_ == "true"; }

    std::string_view raw() const { return raw_; }
    qsizetype size() const { return std::ssize(raw_); }
    QByteArray bytes() const { return {raw_.data(), size()}; }
    /// A copy with a buffer of its own, for a slice that will outlive a large message.
    Json detached() const { return fromValid(bytes()); }
    /// The buffer that raw() points into.
    const QByteArray& owner() const { return owner_; }

    /// A string's content; empty for any other value.
    std::string toString() const;
    QString toText() const;
    std::optional<double> toNumber() const;

    /// Each of these reads the whole value once: keep members() to look up several keys of a large object.
    Members members() const;
    Json operator[](std::string_view key) const;
    /// An array may hold millions, so give `most` for one that a peer sent. Those past it are left out.
    std::vector<Json> elements(size_t most = SIZE_MAX) const;

    /// A copy with one member set, added or, for no value, removed. Anything but an object counts as `{}`.
    Json with(std::string_view key, const Json& value) const;
    Json without(std::string_view key) const { return with(key, {}); }
    /// A copy of an array with one more element at its end.
    Json appended(const Json& element) const;
    /// A copy in which `part`, a slice of this value, is replaced.
    Json replaced(const Json& part, const Json& replacement) const;

    /// The value that starts at this offset and has this size.
    Json sliceAt(qsizetype offset, qsizetype size) const
    {
        return slice(raw_.substr(static_cast<size_t>(offset), static_cast<size_t>(size)));
    }
    /// For a result of `before.replaced(part, ...)`: where `slice`, a slice of `before` beside that part, is now.
    Json sliceAfterReplacing(const Json& before, const Json& part, const Json& slice) const;

    bool operator==(const Json& other) const { return raw_ == other.raw_; }

private:
    Json slice(std::string_view part) const;

    QByteArray owner_;
    std::string_view raw_;
    /// The content of the one long string that parse() found in the buffer, which later reading need not scan again.
    std::string_view bulk_;
};

struct Json::Member {
    std::string key;
    Json value;
};

class Json::Members : public std::vector<Json::Member> {
public:
    /// The last of repeated keys wins, as in JavaScript and Python.
    Json operator[](std::string_view key) const;
};

inline Json operator""_json(const char* text, size_t size)
{
    return Json::fromValid(QByteArray(text, static_cast<qsizetype>(size)));
}

} // namespace bk
