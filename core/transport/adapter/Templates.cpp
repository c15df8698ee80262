#include "transport/adapter/Templates.h"

#include "base/platform/Log.h"
#include "base/settings/Variables.h"
#include "transport/adapter/JsonDocument.h"

#include <QRegularExpression>

namespace bk {
namespace {

QString notAnArgument(const QString& place, const QString& name)
{
    return QString("%1: '%2' is not among the properties of the tool's inputSchema").arg(place, name);
}

ParamsTemplate fixedParams(const Json& value)
{
    return [value](const Json::Members&) { return value; };
}

/// An absent value is dropped from the end, and becomes null before it, so that no later value changes position.
Json positional(std::vector<Json> values)
{
    while (!values.empty() && !values.back())
        values.pop_back();
    std::ranges::replace(values, Json(), "null"_json);
    return Json::array(values);
}

struct UriVariable {
    std::string name;
    bool isText;
};

/// Whether a property takes strings, as one of no stated type does.
bool takesText(const Json& property, const Json& inputSchema)
{
    if (const Json type = property["type"])
        return type.raw().contains("string");
    if (const Json choices = property["enum"])
        return std::ranges::any_of(choices.elements(), &Json::isString);
    if (const Json reference = property["$ref"])
        return takesText(resolveReference(inputSchema, reference.toText()), inputSchema);
    const Json forms = property["anyOf"] ? property["anyOf"] : property["oneOf"];
    return !forms
           || std::ranges::any_of(forms.elements(), [&](const Json& form) { return takesText(form, inputSchema); });
}

/// Text that is not of the wanted type stays a string, for the schema to refuse by name.
Json argumentFrom(const QString& encoded, const UriVariable& variable)
{
    const QString text = QUrl::fromPercentEncoding(encoded.toUtf8());
    return variable.isText ? Json::text(text) : Json::parse(text.toUtf8()).value_or(Json::text(text));
}

} // namespace

Result<QString> expandSecrets(const QString& text, const QString& place, const QProcessEnvironment& environment)
{
    static const QRegularExpression variable(R"(\$\{(\w+))");
    for (const auto& match : variable.globalMatch(text))
        log::addSecret(environment.value(match.captured(1)));
    return expandVariables(text, environment).transform_error([&place](const QString& why) {
        return place + ": " + why;
    });
}

Result<ParamsTemplate> compileParams(const Json& params, const Json::Members& properties, const QString& place,
                                     const QProcessEnvironment& environment)
{
    if (params.isString() && params.toText().contains("${"))
        return expandSecrets(params.toText(), place, environment).transform(Json::text).transform(fixedParams);
    if (!params.isObject() && !params.isArray())
        return fixedParams(params);

    auto members = params.members();
    if (const Json name = members["$arg"]) {
        if (!name.isString() || members.size() > 1)
            return fail(place + R"(: write an argument as {"$arg": "name"}, with no other key)");
        if (!properties[name.toString()])
            return fail(notAnArgument(place + ".$arg", name.toText()));
        return [key = name.toString()](const Json::Members& arguments) { return arguments[key]; };
    }

    for (const Json& element : params.elements())
        members.push_back({std::to_string(members.size()), element});
    std::vector<std::pair<std::string, ParamsTemplate>> parts;
    for (const auto& [key, value] : members) {
        const QString step = QString(params.isArray() ? "[%1]" : ".%1").arg(QString::fromStdString(key));
        const auto part = compileParams(value, properties, place + step, environment);
        if (!part)
            return fail(part.error());
        parts.emplace_back(key, *part);
    }
    if (params.isArray()) {
        return [parts](const Json::Members& arguments) {
            std::vector<Json> values(parts.size());
            std::ranges::transform(parts, values.begin(), [&](const auto& part) { return part.second(arguments); });
            return positional(std::move(values));
        };
    }
    return [parts](const Json::Members& arguments) {
        Json::Members values;
        for (const auto& [key, part] : parts)
            values.push_back({key, part(arguments)});
        return Json::object(values);
    };
}

Result<UriTemplate> compileUriTemplate(const QString& text, const Json& inputSchema, const QString& place)
{
    static const QRegularExpression token(R"(\{(\+?)([\w-][\w.-]*)\}|[^{}]+|([{}]))");
    QString pattern;
    std::vector<UriVariable> variables;
    const auto isVariable = [&variables](const std::string& name) {
        return std::ranges::count(variables, name, &UriVariable::name) > 0;
    };
    for (const auto& match : token.globalMatch(text)) {
        const std::string name = match.captured(2).toStdString();
        if (match.capturedLength(3) > 0 || isVariable(name))
            return fail(place + ": write each variable once, as {name}, or as {+name} if it may hold slashes");
        if (name.empty()) {
            pattern += QRegularExpression::escape(match.captured());
            continue;
        }
        const Json property = inputSchema["properties"][name];
        if (!property)
            return fail(notAnArgument(place, match.captured(2)));
        variables.push_back({name, takesText(property, inputSchema)});
        pattern += match.capturedLength(1) > 0 ? "(.+)" : "([^/?#]+)";
    }
    for (const Json& required : inputSchema["required"].elements()) {
        if (!isVariable(required.toString()))
            return fail(QString("%1: it lacks {%2}, which the tool requires").arg(place, required.toText()));
    }
    const QRegularExpression expression(QRegularExpression::anchoredPattern(pattern));
    return [expression, variables](const QString& uri) -> std::optional<Json> {
        const auto match = expression.match(uri);
        if (!match.hasMatch())
            return std::nullopt;
        Json::Members arguments;
        for (const UriVariable& variable : variables)
            arguments.push_back({variable.name, argumentFrom(match.captured(int(arguments.size()) + 1), variable)});
        return Json::object(arguments);
    };
}

} // namespace bk
