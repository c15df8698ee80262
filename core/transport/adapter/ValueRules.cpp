#include "transport/adapter/ValueRules.h"

#include "base/protocol/QtJson.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QRegularExpression>
#include <QSet>

#include <cmath>
#include <map>

namespace bk {
namespace {

using Test = std::function<bool(const QJsonValue&)>;

ValueRule ruleFrom(Test passes, const QString& fault)
{
    return [passes = std::move(passes), fault](const QJsonValue& value) { return passes(value) ? QString() : fault; };
}

QString shownAs(const Json& setting)
{
    return QString::fromUtf8(setting.bytes());
}

bool isWhole(double number)
{
    return std::trunc(number) == number;
}

/// The same for values that are equal, whatever their key order and spelling.
QByteArray canonical(const QJsonValue& value)
{
    return QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact);
}

Result<ValueRule> typeRule(const Json& setting)
{
    static const std::map<QString, Test> types{
        {"null", &QJsonValue::isNull},
        {"boolean", &QJsonValue::isBool},
        {"number", &QJsonValue::isDouble},
        {"integer", [](const QJsonValue& value) { return value.isDouble() && isWhole(value.toDouble()); }},
        {"string", &QJsonValue::isString},
        {"array", &QJsonValue::isArray},
        {"object", &QJsonValue::isObject},
    };
    QStringList names;
    for (const Json& name : setting.isArray() ? setting.elements() : std::vector{setting})
        names += name.toText();
    if (names.isEmpty() || !std::ranges::all_of(names, [](const QString& name) { return types.contains(name); }))
        return fail("must be null, boolean, number, integer, string, array or object, or a list of those");
    return ruleFrom(
        [names](const QJsonValue& value) {
            return std::ranges::any_of(names, [&value](const QString& name) { return types.at(name)(value); });
        },
        "must be of type " + names.join(" or "));
}

Result<ValueRule> choiceRule(const Json& choices)
{
    QSet<QByteArray> allowed;
    for (const QJsonValue choice : qtDocument(choices.bytes()).array())
        allowed.insert(canonical(choice));
    if (allowed.isEmpty())
        return fail("must be a list of one value or more");
    return ruleFrom([allowed](const QJsonValue& value) { return allowed.contains(canonical(value)); },
                    "must be one of " + shownAs(choices).left(500));
}

bool hasNoRepeats(const QJsonValue& value)
{
    const QJsonArray items = value.toArray();
    QSet<QByteArray> seen;
    for (const QJsonValue item : items)
        seen.insert(canonical(item));
    return seen.size() == items.size();
}

Result<ValueRule> numberRule(const Json& setting, bool (*holds)(double, double), const QString& relation)
{
    const auto bound = setting.toNumber();
    if (!bound)
        return fail("must be a number");
    return ruleFrom([holds, bound = *bound](
                        const QJsonValue& value) { return !value.isDouble() || holds(value.toDouble(), bound); },
                    QString("must be %1 %2").arg(relation, shownAs(setting)));
}

bool isMultiple(double number, double divisor)
{
    // 0.3 is a multiple of 0.1, though their doubles are not.
    const double tolerance = isWhole(divisor) ? 0 : std::abs(number) * 1e-15;
    return std::abs(std::remainder(number, divisor)) <= tolerance;
}

Result<ValueRule> lengthRule(const Json& setting, bool isMinimum)
{
    const double bound = setting.toNumber().value_or(-1);
    if (bound < 0 || !isWhole(bound))
        return fail("must be a whole number, 0 or more");
    return ruleFrom(
        [bound, isMinimum](const QJsonValue& value) {
            const auto length =
                double(std::ranges::count_if(value.toString(), [](QChar c) { return !c.isLowSurrogate(); }));
            return !value.isString() || (isMinimum ? length >= bound : length <= bound);
        },
        QString("must be %1 %2 characters long").arg(isMinimum ? "at least" : "at most", shownAs(setting)));
}

/// JSON Schema's patterns are JavaScript's, in which `$`, `.` and `\u` differ from PCRE's.
QString asPcre(const QString& pattern)
{
    static const QRegularExpression token(
        R"(\\u\{?((?<=\{)[[:xdigit:]]+(?=\})|[[:xdigit:]]{4})(?:(?<!u....)\})?|\\.|.)",
        QRegularExpression::DotMatchesEverythingOption);
    QString pcre;
    bool inClass = false;
    for (const auto& match : token.globalMatch(pattern)) {
        const QString text = match.captured();
        inClass = text == "[" || (inClass && text != "]");
        if (match.capturedLength(1) > 0)
            pcre += R"(\x{)" + match.captured(1) + '}';
        else if (text == "$" && !inClass)
            pcre += R"(\z)";
        else if (text == "." && !inClass)
            pcre += R"([^\n\r\x{2028}\x{2029}])";
        else
            pcre += text;
    }
    return pcre;
}

Result<ValueRule> patternRule(const QString& pattern, const QString& fault)
{
    const QRegularExpression expression(asPcre(pattern));
    if (!expression.isValid())
        return fail("is not a regular expression: " + expression.errorString());
    // PCRE bounds the work at each starting position, but not the number of positions.
    constexpr qsizetype longestSearched = 20'000;
    return [expression, fault, isAnchored = pattern.startsWith('^')](const QJsonValue& value) -> QString {
        if (!value.isString())
            return {};
        const QString text = value.toString();
        if (!isAnchored && text.size() > longestSearched)
            return QString("must be at most %1 characters long to be checked against its pattern").arg(longestSearched);
        const auto match = expression.match(text);
        if (!match.isValid())
            return "is too long or intricate to be checked against its pattern";
        return match.hasMatch() ? QString() : fault;
    };
}

Result<ValueRule> formatRule(const QString& format)
{
    static const QString date = R"(\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01]))";
    static const QString time = R"(([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?([Zz]|[+-]\d\d:\d\d))";
    static const QMap<QString, QString> formats{
        {"date", date},
        {"time", time},
        {"date-time", date + "[Tt]" + time},
        {"email", R"([^@\s]+@[^@\s]+)"},
        {"uri", R"([A-Za-z][A-Za-z0-9+.-]*:\S*)"},
        {"uuid", "[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}"},
    };
    if (!formats.contains(format))
        return fail("this format cannot be checked; use a pattern, or one of " + formats.keys().join(", "));
    return patternRule('^' + formats[format] + '$', "must have the format " + format);
}

} // namespace

Result<ValueRule> valueRule(const std::string& keyword, const Json& setting)
{
    if (keyword == "type")
        return typeRule(setting);
    if (keyword == "enum")
        return choiceRule(setting);
    if (keyword == "const")
        return choiceRule(Json::array({setting}));
    if (keyword == "minimum")
        return numberRule(setting, [](double a, double b) { return a >= b; }, "at least");
    if (keyword == "maximum")
        return numberRule(setting, [](double a, double b) { return a <= b; }, "at most");
    if (keyword == "exclusiveMinimum")
        return numberRule(setting, [](double a, double b) { return a > b; }, "more than");
    if (keyword == "exclusiveMaximum")
        return numberRule(setting, [](double a, double b) { return a < b; }, "less than");
    if (keyword == "multipleOf")
        return setting.toNumber() > 0 ? numberRule(setting, isMultiple, "a multiple of") : fail("must be above 0");
    if (keyword == "minLength" || keyword == "maxLength")
        return lengthRule(setting, keyword == "minLength");
    if (keyword == "pattern") {
        return setting.isString() ? patternRule(setting.toText(), "must match the pattern " + setting.toText())
                                  : fail("must be a string");
    }
    if (keyword == "format")
        return formatRule(setting.toText());
    if (keyword == "uniqueItems") {
        if (setting.type() != Json::Type::Boolean)
            return fail("must be true or false");
        return ruleFrom([on = setting.isTrue()](const QJsonValue& value) { return !on || hasNoRepeats(value); },
                        "must not hold the same item twice");
    }
    return fail("this keyword cannot be checked; remove it, or say it in the description");
}

} // namespace bk
