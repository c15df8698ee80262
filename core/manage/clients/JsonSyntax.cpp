#include "manage/clients/JsonSyntax.h"

#include "base/platform/Bytes.h"
#include "base/platform/Words.h"
#include "base/protocol/Json.h"

#include <QJsonDocument>

namespace bk::clients {
namespace {

constexpr std::string_view punctuation = " \t\r\n,:[]{}";

/// The length of the comment, string, bare word or single character that `rest` starts with. 0 if it is never closed.
size_t tokenLength(std::string_view rest)
{
    if (rest.starts_with("//"))
        return std::min(rest.find_first_of("\r\n"), rest.size());
    if (rest.starts_with("/*")) {
        const size_t end = rest.find("*/", 2);
        return end == std::string_view::npos ? 0 : end + 2;
    }
    if (rest.starts_with('"')) {
        size_t end = rest.find_first_of("\"\\\n", 1);
        while (end < rest.size() && rest[end] == '\\')
            end = rest.find_first_of("\"\\\n", end + 2);
        return end < rest.size() && rest[end] == '"' ? end + 1 : 0;
    }
    return punctuation.contains(rest[0]) ? 1 : std::min(rest.find_first_of(" \t\r\n,:[]{}/\"", 1), rest.size());
}

/// Checks each token by itself, and blanks out comments and trailing commas.
Result<Blanked> blankExtensions(const QByteArray& text, Syntax syntax)
{
    Blanked blanked{text, text};
    char previous = '[';
    std::optional<qsizetype> commaAfterItem;
    for (qsizetype at = 0, length = 0; at < text.size(); at += length) {
        const std::string_view rest = viewOf(text).substr(size_t(at));
        const char first = rest[0];
        length = qsizetype(tokenLength(rest));
        if (rest.starts_with("//") || rest.starts_with("/*")) {
            if (syntax < Syntax::JsonWithComments)
                return fail(atLine(text, at, "this client allows no comments"));
            if (length == 0)
                return fail(atLine(text, at, "a comment is never closed"));
            if (rest.starts_with("//"))
                blanked.lineCommentEnds.push_back(at + length);
            std::fill_n(blanked.code.data() + at, length, ' ');
            std::fill_n(blanked.standard.data() + at, length, ' ');
            continue;
        }
        if (length == 0)
            return fail(atLine(text, at, "a string has no closing quote"));
        if (!punctuation.contains(first) && !Json::parse(text.sliced(at, length))) {
            return fail(atLine(
                text, at,
                first == '"' ? R"(a string is not valid; it must be UTF-8, with \\ for a backslash and \t for a tab)"
                             : "this is not JSON; a file must be UTF-8, and text needs double quotes"));
        }
        if (commaAfterItem && (first == ']' || first == '}')) {
            if (syntax < Syntax::JsonWithTrailingCommas)
                return fail(atLine(text, *commaAfterItem, "this client allows no comma after the last item"));
            blanked.standard[*commaAfterItem] = ' ';
        }
        if (!QChar::isSpace(uchar(first))) {
            commaAfterItem = first == ',' && previous != '[' && previous != '{' ? std::optional(at) : std::nullopt;
            previous = first;
        }
    }
    return blanked;
}

} // namespace

Result<Blanked> checkSyntax(const QByteArray& text, Syntax syntax)
{
    // Standard JSON suits every client, and this reads it many times faster.
    if (Json::parse(text))
        return Blanked{text, text};
    auto blanked = blankExtensions(text, syntax);
    if (!blanked || blanked->standard.trimmed().isEmpty())
        return blanked;
    const auto json = Json::parse(blanked->standard);
    if (json)
        return blanked;
    // simdjson does not say where a fault is. Qt's parser does, with an offset just past it.
    QJsonParseError error;
    QJsonDocument::fromJson(blanked->standard, &error);
    QString why = "a comma, colon, bracket or value is missing or misplaced";
    if (error.error == QJsonParseError::DeepNesting)
        why = QString("it nests deeper than %1 levels").arg(Json::maxDepth);
    else if (error.error == QJsonParseError::NoError)
        why = json.error();
    return fail(atLine(text, std::clamp<qsizetype>(error.offset - 1, 0, text.size()), why));
}

} // namespace bk::clients
