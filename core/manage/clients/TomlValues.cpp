#include "manage/clients/TomlValues.h"

#include "base/platform/Bytes.h"

// toml++ asserts things that damaged input makes false, and goes on to report that input rightly.
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

namespace bk::clients {
namespace {

Json fromToml(const toml::node& node)
{
    if (const auto* table = node.as_table()) {
        std::vector<Json::Member> members;
        for (const auto& [key, value] : *table)
            members.push_back({std::string(key.str()), fromToml(value)});
        return Json::object(members);
    }
    if (const auto* array = node.as_array()) {
        std::vector<Json> elements;
        for (const toml::node& element : *array)
            elements.push_back(fromToml(element));
        return Json::array(elements);
    }
    if (const auto* text = node.as_string())
        return Json::string(text->get());
    if (const auto* integer = node.as_integer())
        return Json::number(integer->get());
    std::ostringstream written;
    written << toml::node_view(node);
    return Json::parse(QByteArray::fromStdString(written.str())).value_or(Json::string(written.str()));
}

/// JSON's escapes are TOML's too, and TOML wants one more.
QByteArray tomlString(std::string_view text)
{
    return Json::string(text).bytes().replace('\x7f', "\\u007F");
}

bool isBareKey(const std::string& key)
{
    return !key.empty() && std::ranges::all_of(key, [](unsigned char character) {
        return character == '_' || character == '-' || (character < 128 && QChar::isLetterOrNumber(character));
    });
}

} // namespace

Result<Json> readToml(const QByteArray& text)
{
    try {
        return fromToml(toml::parse(viewOf(text)));
    } catch (const toml::parse_error& error) {
        // The description reads "Error while parsing WHAT: DETAIL", and the detail may quote the text.
        const QString description = error.what();
        const QString why =
            description.contains("cannot redefine") ? "a key is defined twice" : description.section(':', 0, 0);
        return fail(QString("line %1: this is not valid TOML (%2)").arg(error.source().begin.line).arg(why.toLower()));
    }
}

QByteArray tomlKey(std::span<const std::string> path)
{
    QByteArrayList parts;
    for (const std::string& key : path)
        parts += isBareKey(key) ? QByteArray::fromStdString(key) : tomlString(key);
    return parts.join('.');
}

QByteArray tomlAssignment(std::span<const std::string> path, const Json& value)
{
    return tomlKey(path) + " = " + tomlValue(value);
}

QByteArray tomlValue(const Json& value)
{
    if (value.isString())
        return tomlString(value.toString());
    if (value.isArray()) {
        QByteArrayList elements;
        for (const Json& element : value.elements())
            elements += tomlValue(element);
        return '[' + elements.join(", ") + ']';
    }
    if (!value.isObject())
        return value.bytes();
    const QByteArrayList members = tomlAssignments(value);
    return members.isEmpty() ? "{}" : "{ " + members.join(", ") + " }";
}

QByteArrayList tomlAssignments(const Json& table)
{
    QByteArrayList assignments;
    for (const auto& [key, value] : table.members()) {
        if (value.type() != Json::Type::Null)
            assignments += tomlAssignment({&key, 1}, value);
    }
    return assignments;
}

} // namespace bk::clients
