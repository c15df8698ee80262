// The input is a line with the budget, a line of arguments for `read_more`, and a tool's text or its whole result.
#include "tests/fuzz/Input.h"
#include "tests/fuzz/Targets.h"
#include "tests/guard/GuardFixture.h"

namespace bk::fuzz {
namespace {

using Replies = std::vector<Message>;

/// Follows the cursors. Each reply fits the budget, but for its media.
Replies pagesFrom(test::GuardFixture& f, const Message& first, const Json& arguments = "{}"_json)
{
    constexpr size_t maxPages = 50'000;
    Replies replies{first};
    for (;;) {
        const Message& reply = replies.back();
        const qsizetype budget = f.policy.maxResultBytes.value_or(0);
        const qsizetype media = SplitResult(reply.result(), budget).extras().mediaBytes();
        REQUIRE(isJsonLine(reply.json()) && reply.json().size() - media <= budget);
        REQUIRE(replies.size() < maxPages);
        const Json cursor = test::cursorOf(reply);
        if (!cursor)
            return replies;
        replies.push_back(f.readMore(cursor, arguments));
    }
}

std::vector<Json> recordsIn(const Replies& pages)
{
    std::vector<Json> records;
    QByteArray pieces;
    for (const Message& page : pages) {
        const QString holds = test::summaryOf(page).section("This page holds ", 1);
        const QByteArray text = test::pageOf(page);
        if (holds.startsWith("the first piece") || holds.startsWith("a further piece"))
            pieces += text;
        else if (holds.startsWith("the last piece"))
            records.push_back(Json::parse(std::exchange(pieces, {}) + text).value());
        else
            std::ranges::copy(Json::parse(text).value().elements(), std::back_inserter(records));
    }
    REQUIRE(pieces.isEmpty());
    return records;
}

void requireWhole(const Replies& pages, const QByteArray& text)
{
    const Json json = Json::parse(text).value_or(Json());
    const Shape shape = shapeOf(viewOf(text));
    REQUIRE(!json.isObject() || (shape.kind == Shape::Kind::Object && shape.count == std::ssize(json.members())));
    if (json.isArray())
        return REQUIRE(shape.count == std::ssize(json.elements()) && recordsIn(pages) == json.elements());
    // What only looks like an array is cut like one, and may lose nothing but punctuation.
    const auto content = [&shape](QByteArray bytes) {
        const std::string_view lost = shape.kind == Shape::Kind::Array ? "[], \t\r\n" : "";
        bytes.removeIf([lost](char c) { return lost.contains(c); });
        return bytes;
    };
    REQUIRE(content(test::joined(pages)) == content(text));
}

/// The last record or member is what its path leads to.
void checkPath(test::GuardFixture& f, const Json& cursor, const Json& json)
{
    const std::vector<Json> records = json.elements();
    const Json::Members members = json.members();
    if (records.empty() && members.empty())
        return;
    const std::string key = records.empty() ? members.back().key : std::to_string(records.size() - 1);
    const Json value = records.empty() ? members.back().value : records.back();
    const QString step = QString::fromStdString(key);
    const bool canBeNamed = !key.empty() && key.size() < 100 && step.toStdString() == key
                            && std::ranges::count(members, key, &Json::Member::key) <= 1;
    if (!canBeNamed)
        return;
    const QString path = '/' + QString(step).replace('~', "~0").replace('/', "~1");
    requireWhole(pagesFrom(f, f.readMore(cursor, Json().with("path", Json::text(path)))),
                 value.isString() ? QByteArray::fromStdString(value.toString()) : value.bytes());
}

/// No record that holds the word is missed.
void checkSearch(test::GuardFixture& f, const Json& cursor, const Json& json, const std::string& word)
{
    const auto isLetter = [](char c) { return c >= 'g' && c <= 'z'; };
    if (!json.isArray() || word.empty() || word.size() > 20 || !std::ranges::all_of(word, isLetter))
        return;
    const std::vector<Json> found =
        recordsIn(pagesFrom(f, f.readMore(cursor, Json().with("search", Json::string(word)))));
    auto next = found.begin();
    for (const Json& record : json.elements()) {
        if (!record.raw().contains(word) || record.raw().contains('\\'))
            continue;
        next = std::find(next, found.end(), record);
        REQUIRE(next++ != found.end());
    }
}

} // namespace

void checkPaging(const QByteArray& input)
{
    constexpr qsizetype smallestBudget = 1000;
    constexpr size_t maxText = 12'000;
    QByteArray rest = expanded(input);
    test::GuardFixture f(std::clamp<qsizetype>(takeLine(rest).toInt(), smallestBudget, maxText));
    const Json arguments = parseWireJson(takeLine(rest)).value_or(Json());
    const QByteArray text = QString::fromUtf8(rest.left(maxText)).toUtf8();
    const Json json = parseWireJson(text).value_or(Json());
    const bool isResult = json["content"] || json["structuredContent"];

    const Json result = isResult ? json : test::resultOf({text});
    const Message first = f.call(result);
    if (first.result() == result)
        return;
    REQUIRE(test::summaryOf(first).startsWith("PARTIAL RESULT"));
    const Replies pages = pagesFrom(f, first);
    const Json cursor = test::cursorOf(first);
    if (!cursor)
        return;
    pagesFrom(f, f.readMore(cursor, arguments), arguments);
    if (isResult)
        return;
    requireWhole(pages, text);
    const Json written = Json::parse(text).value_or(Json());
    checkPath(f, cursor, written);
    checkSearch(f, cursor, written, arguments["search"].toString());
}

} // namespace bk::fuzz
