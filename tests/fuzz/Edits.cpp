// The input is a line of keys with dots between them, a line that becomes a value, and a client's config.
#include "manage/clients/JsonText.h"
#include "manage/clients/TomlText.h"
#include "manage/clients/TomlValues.h"
#include "tests/fuzz/Input.h"
#include "tests/fuzz/Targets.h"

#include <span>

namespace bk::fuzz {
namespace {

using clients::JsonText;
using clients::TomlText;

struct Edit {
    JsonText::Path path;
    Json value;
};

/// The value has one of the forms that a server's definition is made of.
Edit takeEdit(QByteArray& input)
{
    Edit edit;
    // Enough keys to pass the limit of nesting. Thousands would only be slow to indent.
    for (const QString& key : QString::fromUtf8(takeLine(input)).split('.').mid(0, Json::maxDepth + 1))
        edit.path.push_back(key.toStdString());
    const QString words = QString::fromUtf8(takeLine(input));
    edit.value = Json::text(words);
    if (words.contains('['))
        edit.value = Json::array({edit.value, "true"_json, "7"_json});
    if (words.contains('{'))
        edit.value = Json::object({{"args", edit.value}, {"env", Json().with(words.toStdString(), edit.value)}});
    return edit;
}

/// With no space, and with one spelling of each key.
Json plain(const Json& json)
{
    std::vector<Json> elements = json.elements();
    std::ranges::transform(elements, elements.begin(), plain);
    Json::Members members = json.members();
    for (Json::Member& member : members)
        member.value = plain(member.value);
    return json.isObject() ? Json::object(members) : json.isArray() ? Json::array(elements) : json;
}

/// Leaves out the path's member, and the parents that hold nothing else.
Json othersIn(const Json& object, std::span<const std::string> path)
{
    const Json rest = path.size() > 1 ? othersIn(object[path.front()], path.subspan(1)) : Json();
    return object.without(path.front()).with(path.front(), rest.members().empty() ? Json() : rest);
}

/// Up to and with the first key that the text lacks.
template <class Text>
JsonText::Path newPartOf(const JsonText::Path& path, const Text& text)
{
    JsonText::Path part{path.front()};
    while (text.value(part))
        part.push_back(path.at(part.size()));
    return part;
}

JsonText::Path parentOf(JsonText::Path path)
{
    path.pop_back();
    return path;
}

template <class Text>
void requireOnlyChange(const Text& before, const Text& after, const JsonText::Path& path)
{
    REQUIRE(plain(othersIn(before.value({}), path)) == plain(othersIn(after.value({}), path)));
}

/// What `import` and its undoing do to each server.
template <class Text>
void checkMembers(const Text& text, const JsonText::Path& parent)
{
    const auto members = text.membersOf(parent);
    for (const clients::WrittenMember& member : std::span(members).first(std::min<size_t>(members.size(), 3))) {
        JsonText::Path path = parent;
        path.push_back(member.key);
        REQUIRE(text.value(path) == member.value);
        const auto same = text.withSource(path, member.source);
        REQUIRE(!same || same->value({}) == text.value({}));
        const auto without = text.without(path);
        REQUIRE(without || (std::is_same_v<Text, TomlText>));
        if (without)
            requireOnlyChange(text, *without, path);
    }
}

void checkJsonEdit(const JsonText& text, const Edit& edit)
{
    REQUIRE(Json::parse(text.value({}).bytes()).has_value());
    checkMembers(text, parentOf(edit.path));
    const auto edited = text.with(edit.path, edit.value);
    if (!edited)
        return REQUIRE(edited.error().endsWith("must be an object") || edited.error().contains("nests deeper"));
    REQUIRE(plain(edited->value(edit.path)) == edit.value);
    requireOnlyChange(text, *edited, edit.path);
    if (text.value(edit.path))
        return REQUIRE(edited->withSource(edit.path, text.source(edit.path)).value().text() == text.text());

    const JsonText::Path added = newPartOf(edit.path, text);
    const JsonText undone = edited->without(added).value();
    // An empty object keeps its comments, but not its space.
    const auto withoutSpace = [](const QByteArray& bytes) { return bytes.simplified().replace(" ", ""); };
    REQUIRE(text.membersOf(parentOf(added)).empty() ? withoutSpace(undone.text()) == withoutSpace(text.text())
                                                    : undone.text() == text.text());
}

/// An edit that TOML has no place for may be refused.
void checkTomlEdit(const TomlText& text, const Edit& edit)
{
    REQUIRE(Json::parse(text.value({}).bytes()).has_value());
    checkMembers(text, parentOf(edit.path));
    // Only a server's table is ever set at the top, or in place of a section.
    const bool isSection =
        edit.path.size() == 1 || text.value(edit.path).isObject() || !text.value(edit.path).elements().empty();
    if (isSection && !edit.value.isObject())
        return;
    const auto edited = text.with(edit.path, edit.value);
    if (!edited)
        return;
    REQUIRE(edited->value(edit.path) == edit.value);
    requireOnlyChange(text, *edited, edit.path);
    if (text.value(edit.path))
        return;
    const TomlText undone = edited->without(newPartOf(edit.path, text)).value();
    const QByteArray header = '[' + clients::tomlKey(parentOf(edit.path)) + ']';
    const bool keptNewHeader = !edit.value.isObject() && undone.text().count(header) > text.text().count(header);
    REQUIRE(keptNewHeader ? undone.value({}) == text.value({}) : undone.text() == text.text());
}

} // namespace

void checkEdits(const QByteArray& input)
{
    using clients::Syntax;
    QByteArray config = expanded(input);
    const Edit edit = takeEdit(config);
    if (const auto toml = TomlText::parse(config))
        checkTomlEdit(*toml, edit);
    else
        REQUIRE(toml.error().startsWith("line "));

    const auto strict = JsonText::parse(config, Syntax::Json);
    const auto lenient = JsonText::parse(config, Syntax::JsonWithTrailingCommas);
    REQUIRE(!strict || lenient);
    if (lenient)
        checkJsonEdit(strict ? *strict : *lenient, edit);
    else
        REQUIRE(lenient.error().startsWith("line "));
}

} // namespace bk::fuzz
