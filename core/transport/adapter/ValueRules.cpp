#include "transport/adapter/ValueRules.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QSet>

#include <cmath>

namespace bk {
namespace {

bool isWhole(double number)
{
    return std::trunc(number) == number;
}

Result<ValueRule> uniqueItemsRule(const Json& setting)
{
    if (setting.type() != Json::Type::Boolean)
        return fail("must be true or false");
    return [isOn = setting.isTrue()](const QJsonValue& value) {
        const QJsonArray items = isOn ? value.toArray() : QJsonArray();
        // Qt writes equal values alike, whatever their key order and spelling.
        QSet<QByteArray> distinct;
        for (const QJsonValue item : items)
            distinct.insert(QJsonDocument(QJsonArray{item}).toJson(QJsonDocument::Compact));
        return distinct.size() == items.size() ? "" : "must not hold the same item twice";
    };
}

Result<ValueRule> multipleRule(const Json& setting)
{
    const double divisor = setting.toNumber().value_or(0);
    if (divisor <= 0)
        return fail("must be above 0");
    return [divisor, fault = QString("must be a multiple of " + setting.bytes())](const QJsonValue& value) {
        // 0.3 is a multiple of 0.1, though their doubles are not.
        const double tolerance = isWhole(divisor) ? 0 : std::abs(value.toDouble()) * 1e-15;
        return std::abs(std::remainder(value.toDouble(), divisor)) <= tolerance ? QString() : fault;
    };
}

Result<ValueRule> lengthRule(const Json& setting, bool isMinimum)
{
    const double bound = setting.toNumber().value_or(-1);
    if (bound < 0 || !isWhole(bound))
        return fail("must be a whole number, 0 or more");
    const auto fault = QString("must be at %1 %2 characters long").arg(isMinimum ? "least" : "most", setting.bytes());
    return [bound, isMinimum, fault](const QJsonValue& value) {
        const auto length =
            double(std::ranges::count_if(value.toString(), [](QChar c) { return !c.isLowSurrogate(); }));
        return !value.isString() || (isMinimum ? length >= bound : length <= bound) ? QString() : fault;
    };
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
    constexpr qsizetype maxSearchedLength = 20'000;
    return [expression, fault, isAnchored = pattern.startsWith('^')](const QJsonValue& value) -> QString {
        if (!value.isString())
            return {};
        const QString text = value.toString();
        if (!isAnchored && text.size() > maxSearchedLength)
            return QString("must be at most %1 characters long to be checked against its pattern")
                .arg(maxSearchedLength);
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
    if (keyword == "multipleOf")
        return multipleRule(setting);
    if (keyword == "minLength" || keyword == "maxLength")
        return lengthRule(setting, keyword == "minLength");
    if (keyword == "pattern") {
        return setting.isString() ? patternRule(setting.toText(), "must match the pattern " + setting.toText())
                                  : fail("must be a string");
    }
    if (keyword == "format")
        return formatRule(setting.toText());
    if (keyword == "uniqueItems")
        return uniqueItemsRule(setting);
    return fail("this keyword cannot be checked; remove it, or say it in the description");
}

} // namespace bk
