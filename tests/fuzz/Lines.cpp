// The input is what a client writes: it is cut into lines, read as JSON, and given to a Session.
#include "base/protocol/JsonString.h"
#include "tests/fuzz/Input.h"
#include "tests/fuzz/Targets.h"
#include "tests/session/SessionFixture.h"
#include "tests/support/Framing.h"

#include <QRegularExpression>

namespace bk::fuzz {
namespace {

/// RFC 8259 as a pattern, which shares no code with the parser.
bool isJsonByGrammar(const QByteArray& text)
{
    static const QRegularExpression grammar(R"re((?x) \A (?&value) \z (?(DEFINE)
        (?<space>  [\ \t\r\n]*+ )
        (?<string> " (?: [^"\\\x00-\x1f]++ | \\ ["\\/bfnrt] | \\u [0-9a-fA-F]{4} )*+ " )
        (?<member> (?&space) (?&string) (?&space) : (?&value) )
        (?<value>  (?&space) (?> true | false | null | (?&string)
                               | -? (?: 0 | [1-9][0-9]*+ ) (?: \.[0-9]++ )? (?: [eE][+-]?[0-9]++ )?
                               | \[ (?: (?&value)  (?: , (?&value)  )*+ | (?&space) ) \]
                               | \{ (?: (?&member) (?: , (?&member) )*+ | (?&space) ) \} ) (?&space) )))re");
    return text.isValidUtf8() && grammar.match(QString::fromLatin1(text)).hasMatch();
}

void checkString(const Json& string)
{
    const std::string content = string.toString();
    const Json written = Json::string(content);
    REQUIRE(isJsonLine(written) && written.toString() == content);

    const qsizetype allowed = written.size() / 2;
    qsizetype room = allowed;
    const Json start = Json::string(takeFitting(content, room));
    REQUIRE(isJsonLine(start) && room >= 0 && start.size() - 2 == allowed - room);
}

/// A slice is JSON by itself, and reads the same as a copy of it does.
void checkSlices(const Json& json, int levels)
{
    const auto copy = Json::parse(json.bytes());
    REQUIRE(copy && *copy == json);
    if (json.isString())
        checkString(json);
    std::vector<Json> children = json.elements();
    REQUIRE(children == Json::fromValid(json.bytes()).elements());
    for (const auto& [key, value] : json.members())
        children.push_back(value);
    if (!children.empty() && json.isObject()) {
        const std::string key = json.members().back().key;
        REQUIRE(Json::fromValid(json.bytes())[key] == children.back());
        REQUIRE(json.with(key, "[]"_json).with(key, children.back()) == json);
        REQUIRE(!json.without(key)[key]);
    }
    for (size_t index = 0; levels > 0 && index < std::min<size_t>(children.size(), 8); ++index)
        checkSlices(children[index], levels - 1);
}

void checkJson(const QByteArray& text)
{
    // The pattern has a stack of fixed size.
    constexpr qsizetype longestForGrammar = 500;
    const auto json = Json::parse(text);
    REQUIRE(text.size() > longestForGrammar || json.has_value() == isJsonByGrammar(text));
    if (!json)
        return;
    checkSlices(*json, 3);
    if (const auto message = Message::from(*json); message && message->isRequest()) {
        REQUIRE(message->withId("0"_json).withId(message->id()).json() == *json);
        REQUIRE(salvageId(text) == Json() || isJsonLine(salvageId(text)));
    }
}

struct Debt {
    size_t replies = 0;
    size_t cancellations = 0;

    void add(const Line& line)
    {
        const Json json = line.oversize ? Json() : parseWireJson(line.text).value_or(Json());
        const std::vector<Json> batch = json.elements();
        for (const Json& element : batch.empty() ? std::vector{json} : batch) {
            const auto message = Message::from(element);
            replies += !message || message->isRequest() ? 1 : 0;
            cancellations += message && message->isNotification() && message->method() == Method::Cancelled ? 1 : 0;
        }
    }
};

/// Each request and each bad line gets one reply, unless it is cancelled.
void checkSession(const std::vector<Line>& lines)
{
    test::SessionFixture f;
    size_t replies = 0;
    f.onMessage = [&replies](const Message& message) {
        REQUIRE(isJsonLine(message.json()));
        replies += message.isResponse() ? 1 : 0;
    };
    f.upstream.onArrival = [](const Message& message) { REQUIRE(isJsonLine(message.json())); };
    Debt debt;
    for (const Line& line : lines) {
        debt.add(line);
        f.clientWrites(line);
        // These two lines are bad JSON, and also let the input place an outage.
        if (line.text == "down")
            f.upstreamGoesDown();
        if (line.text == "up") {
            f.upstreamComesBack();
            f.advance(10s);
        }
    }
    f.clientLeaves();
    f.advance(10s);
    REQUIRE(f.endedCleanly.has_value());
    REQUIRE(replies <= debt.replies && replies + debt.cancellations >= debt.replies);
}

std::vector<Line> linesIn(const QByteArray& text, size_t step)
{
    constexpr qsizetype limit = 20'000;
    LineReader reader(limit);
    return test::readInSteps(reader, viewOf(text), step);
}

} // namespace

void checkLines(const QByteArray& input)
{
    const QByteArray text = expanded(input);
    const std::vector<Line> lines = linesIn(text, text.size());
    const auto asPair = [](const Line& line) { return std::pair(line.text, line.oversize); };
    REQUIRE(std::ranges::equal(lines, linesIn(text, 1 + text.size() / 200), {}, asPair, asPair));
    for (const Line& line : lines)
        checkJson(line.text);
    checkSession(lines);
}

} // namespace bk::fuzz
