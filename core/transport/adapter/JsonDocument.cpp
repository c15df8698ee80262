#include "transport/adapter/JsonDocument.h"

#include "base/platform/UserFile.h"
#include "base/protocol/QtJson.h"

#include <QUrl>

namespace bk {
namespace {

Json compacted(const Json& json)
{
    QByteArray out;
    bool inString = false;
    bool escaped = false;
    for (const char c : json.raw()) {
        if (inString || !std::string_view(" \t\r\n").contains(c))
            out += c;
        inString = inString != (c == '"' && !escaped);
        escaped = c == '\\' && !escaped;
    }
    return Json::fromValid(out);
}

} // namespace

Result<Json> parseDocument(const QByteArray& bytes)
{
    const QByteArray text = withoutByteOrderMark(bytes).value_or("");
    if (text.trimmed().isEmpty())
        return fail("the file is empty; it must hold a JSON object");
    const auto json = Json::parse(text);
    if (json)
        return json->isObject() ? Result<Json>(compacted(*json)) : fail("the file must hold a JSON object, in { }");

    // Unlike simdjson, Qt's parser reports the position.
    const QString fault = syntaxFault(text);
    if (fault.isEmpty())
        return fail(json.error());
    return fail(fault + "; the file must be JSON in UTF-8, without comments or trailing commas");
}

QByteArray indented(const Json& json, const QByteArray& margin)
{
    constexpr qsizetype shortValue = 60;
    if (json.size() <= shortValue || (!json.isObject() && !json.isArray()))
        return json.bytes();
    const QByteArray inner = margin + "  ";
    QByteArrayList lines;
    for (const auto& [key, value] : json.members())
        lines += inner + Json::string(key).bytes() + ": " + indented(value, inner);
    for (const Json& element : json.elements())
        lines += inner + indented(element, inner);
    return json.raw().front() + ('\n' + lines.join(",\n")) + '\n' + margin + json.raw().back();
}

Json resolveReference(const Json& root, const QString& reference)
{
    if (reference != "#" && !reference.startsWith("#/"))
        return {};
    Json value = root;
    for (QString step : QUrl::fromPercentEncoding(reference.toUtf8()).split('/').sliced(1)) {
        if (value.isArray()) {
            bool isIndex = false;
            const size_t index = step.toUInt(&isIndex);
            const auto elements = value.elements();
            value = isIndex && index < elements.size() ? elements[index] : Json();
        } else {
            value = value[step.replace("~1", "/").replace("~0", "~").toStdString()];
        }
    }
    return value;
}

} // namespace bk
