// The part of Json that reads, and the only file that knows simdjson.
#include "base/protocol/ByteBlock.h"
#include "base/protocol/Json.h"

#include <simdjson.h>

#include <bit>

namespace bk {
namespace {

namespace ondemand = simdjson::ondemand;
static_assert(Json::padding >= simdjson::SIMDJSON_PADDING);

constexpr size_t minBulkBytes = 16 * 1024;
constexpr std::string_view whitespace = " \t\r\n";

std::string_view trimmed(std::string_view text)
{
    text.remove_prefix(std::min(text.find_first_not_of(whitespace), text.size()));
    return text.substr(0, text.find_last_not_of(whitespace) + 1);
}

/// Indexes padded text. Small texts share one parser; a large one gets its own, so that its memory is returned.
class Document {
public:
    explicit Document(std::string_view text)
    {
        constexpr size_t sharedCapacity = 64 * 1024;
        thread_local ondemand::parser shared;
        ondemand::parser& parser = text.size() <= sharedCapacity ? shared : own_;
        error = parser.iterate(text.data(), text.size(), text.size() + Json::padding).get(root);
    }

    ondemand::document root;
    simdjson::error_code error;

private:
    ondemand::parser own_;
};

/// Valid text without the content of the string that makes up most of it, if there is one.
class ShortenedText {
public:
    ShortenedText(std::string_view whole, std::string_view bulk) : whole_(whole), text_(whole)
    {
        if (bulk.size() <= whole.size() / 2 || bulk.data() < whole.data() || bulk.data() >= whole.data() + whole.size())
            return;
        gapAt_ = static_cast<size_t>(bulk.data() - whole.data());
        copy_.append(whole.substr(0, gapAt_)).append(whole.substr(gapAt_ + bulk.size())).append(Json::padding, ' ');
        text_ = std::string_view(copy_).substr(0, whole.size() - bulk.size());
    }

    std::string_view text() const { return text_; }

    /// The part of the whole that this part of text() stands for.
    std::string_view inWhole(std::string_view part) const
    {
        const auto moved = [this](size_t at) { return at > gapAt_ ? at + whole_.size() - text_.size() : at; };
        const auto start = static_cast<size_t>(part.data() - text_.data());
        return whole_.substr(moved(start), moved(start + part.size()) - moved(start));
    }

private:
    std::string_view whole_;
    std::string_view text_;
    std::string copy_;
    size_t gapAt_ = 0;
};

/// simdjson converts numbers as it checks them, and refuses those that no double or 64-bit integer holds.
bool isNumber(std::string_view token)
{
    const auto take = [&token](std::string_view choices) {
        const bool found = !token.empty() && choices.contains(token.front());
        token.remove_prefix(found ? 1 : 0);
        return found;
    };
    const auto takeDigits = [&token] {
        const auto count = std::ranges::find_if(token, [](char c) { return c < '0' || c > '9'; }) - token.begin();
        token.remove_prefix(static_cast<size_t>(count));
        return count > 0;
    };
    take("-");
    if (!take("0") && !takeDigits())
        return false;
    if (take(".") && !takeDigits())
        return false;
    if (take("eE") && (take("+-"), !takeDigits()))
        return false;
    return token.empty();
}

/// The next backslash, but perhaps not one that escapes a quote. JSON inside a string has one of those every few bytes.
size_t nextEscape(std::string_view text, size_t at)
{
    for (; at + ByteBlock::size < text.size(); at += ByteBlock::size) {
        if (const auto found = ByteBlock(&text[at]).where('\\') & ~ByteBlock(&text[at + 1]).where('"'))
            return at + static_cast<size_t>(std::countr_zero(found));
    }
    return text.find('\\', at);
}

/// simdjson checks escapes only in the strings that it decodes.
bool hasValidEscapes(std::string_view text)
{
    for (size_t at = nextEscape(text, 0); at != std::string_view::npos; at = nextEscape(text, at + 2)) {
        switch (at + 1 < text.size() ? text[at + 1] : ' ') {
        case '"':
        case '\\':
        case '/':
        case 'b':
        case 'f':
        case 'n':
        case 'r':
        case 't': break;
        case 'u':
            if (at + 6 > text.size()
                || !std::ranges::all_of(text.substr(at + 2, 4), [](unsigned char c) { return std::isxdigit(c) != 0; }))
                return false;
            break;
        default: return false;
        }
    }
    return true;
}

simdjson::error_code check(ondemand::value value, int depth, std::string_view& longest);

simdjson::error_code checkMembers(ondemand::value value, int depth, std::string_view& longest)
{
    ondemand::object object;
    SIMDJSON_TRY(value.get_object().get(object))
    size_t count = 0;
    for (auto field : object) {
        if (++count > Json::maxMembers)
            return simdjson::CAPACITY;
        ondemand::value member;
        SIMDJSON_TRY(field.value().get(member))
        SIMDJSON_TRY(check(member, depth + 1, longest))
    }
    return simdjson::SUCCESS;
}

simdjson::error_code checkElements(ondemand::value value, int depth, std::string_view& longest)
{
    ondemand::array array;
    SIMDJSON_TRY(value.get_array().get(array))
    for (auto item : array) {
        ondemand::value element;
        SIMDJSON_TRY(item.get(element))
        SIMDJSON_TRY(check(element, depth + 1, longest))
    }
    return simdjson::SUCCESS;
}

/// The on-demand parser checks only what is visited, so this visits everything. It notes the longest string.
simdjson::error_code check(ondemand::value value, int depth, std::string_view& longest)
{
    if (depth > Json::maxDepth)
        return simdjson::DEPTH_ERROR;
    const std::string_view token = value.raw_json_token();
    switch (token.empty() ? ' ' : token.front()) {
    case '{': return checkMembers(value, depth, longest);
    case '[': return checkElements(value, depth, longest);
    case '"': longest = token.size() > longest.size() ? token : longest; return value.get_raw_json_string().error();
    default:
        const std::string_view atom = trimmed(token);
        const bool valid = isNumber(atom) || atom == "true" || atom == "false" || atom == "null";
        return valid ? simdjson::SUCCESS : simdjson::TAPE_ERROR;
    }
}

simdjson::error_code checkContainer(std::string_view text, std::string_view& longest)
{
    Document document(text);
    SIMDJSON_TRY(document.error)
    if (text.back() != (text.front() == '{' ? '}' : ']'))
        return simdjson::TAPE_ERROR;
    ondemand::value root;
    SIMDJSON_TRY(document.root.get_value().get(root))
    SIMDJSON_TRY(check(root, 0, longest))
    const bool atEnd = document.root.current_location().error() == simdjson::OUT_OF_BOUNDS;
    return atEnd && hasValidEscapes(text) ? simdjson::SUCCESS : simdjson::TAPE_ERROR;
}

/// The text of a value inside a valid document.
std::string_view rawOf(ondemand::value value)
{
    std::string_view text = value.raw_json_token();
    if (text.front() == '{')
        text = value.get_object().value_unsafe().raw_json().value_unsafe();
    else if (text.front() == '[')
        text = value.get_array().value_unsafe().raw_json().value_unsafe();
    return trimmed(text);
}

} // namespace

Result<Json> Json::parse(QByteArray text)
{
    Json json = fromValid(std::move(text));
    json.raw_ = trimmed(json.raw_);
    if (!json)
        return fail("it is empty");
    if (!json.isObject() && !json.isArray()) {
        const auto wrapped = parse('[' + json.bytes() + ']');
        if (!wrapped)
            return wrapped;
        return wrapped->elements(2).size() == 1 ? Result<Json>(json) : fail("it is not valid JSON");
    }
    std::string_view longest;
    switch (checkContainer(json.raw_, longest)) {
    case simdjson::SUCCESS:
        if (longest.size() > minBulkBytes)
            json.bulk_ = longest.substr(1, trimmed(longest).size() - 2);
        return json;
    case simdjson::UTF8_ERROR: return fail("it is not valid UTF-8");
    case simdjson::DEPTH_ERROR: return fail(QString("it nests deeper than %1 levels").arg(maxDepth));
    case simdjson::CAPACITY: return fail(QString("it has an object of more than %1 members").arg(maxMembers));
    case simdjson::MEMALLOC: return fail("there is not enough memory to read it");
    default: return fail("it is not valid JSON");
    }
}

std::optional<double> Json::toNumber() const
{
    // Apple's C++ library has no from_chars for doubles.
    bool isInRange = false;
    const double value = type() == Type::Number ? QByteArrayView(raw_).toDouble(&isInRange) : 0;
    return isInRange ? std::optional(value) : std::nullopt;
}

Json::Members Json::members() const
{
    Members members;
    if (!isObject())
        return members;
    const ShortenedText shortened(raw_, bulk_);
    Document document(shortened.text());
    if (document.error != simdjson::SUCCESS)
        throw std::bad_alloc();
    members.reserve(4);
    for (auto item : document.root.get_object()) {
        ondemand::field& field = item.value_unsafe();
        const char* keyStart = field.key().raw() - 1;
        const std::string_view value = rawOf(field.value());
        const std::string_view keyAndColon(keyStart, static_cast<size_t>(value.data() - keyStart));
        const std::string_view key = keyAndColon.substr(0, keyAndColon.rfind('"') + 1);
        // A key is decoded after the walk, since decoding would reuse the parser.
        members.push_back({std::string(key.substr(1, key.size() - 2)), slice(shortened.inWhole(value))});
    }
    for (Member& member : members) {
        if (member.key.contains('\\'))
            member.key = fromValid('"' + QByteArray::fromStdString(member.key) + '"').toString();
    }
    return members;
}

std::vector<Json> Json::elements(size_t most) const
{
    std::vector<Json> elements;
    if (!isArray())
        return elements;
    const ShortenedText shortened(raw_, bulk_);
    Document document(shortened.text());
    if (document.error != simdjson::SUCCESS)
        throw std::bad_alloc();
    for (auto item : document.root.get_array()) {
        if (elements.size() == most)
            break;
        elements.push_back(slice(shortened.inWhole(rawOf(item.value_unsafe()))));
    }
    return elements;
}

} // namespace bk
