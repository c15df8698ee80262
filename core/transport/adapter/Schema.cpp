// The only file that knows valijson, which is slow to compile.
#include "transport/adapter/Schema.h"

#include "base/platform/Bytes.h"
#include "base/protocol/QtJson.h"
#include "transport/adapter/SchemaPlan.h"

#include <QJsonArray>
#include <QRegularExpression>

#include <valijson/adapters/qtjson_adapter.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

namespace bk {
namespace {

using valijson::adapters::Adapter;
using valijson::adapters::QtJsonAdapter;
using Context = std::vector<std::string>;

/// An adapter does not give out the value that it wraps, so this builds it again.
QJsonValue valueIn(const Adapter& adapter)
{
    if (adapter.isString())
        return wholeText(adapter.asString());
    if (adapter.isBool())
        return adapter.asBool();
    if (adapter.isNumber())
        return adapter.getNumber();
    if (adapter.isArray()) {
        QJsonArray array;
        adapter.applyToArray([&array](const Adapter& item) { return array.append(valueIn(item)), true; });
        return array;
    }
    if (adapter.isObject()) {
        QJsonObject object;
        adapter.applyToObject([&object](const std::string& key, const Adapter& member) {
            return object.insert(wholeText(key), valueIn(member)), true;
        });
        return object;
    }
    return {};
}

class RuleConstraint : public valijson::constraints::PolyConstraint {
public:
    explicit RuleConstraint(ValueRule rule) : rule_(std::move(rule)) {}

    bool validate(const Adapter& target, const Context& context, valijson::ValidationResults* results) const override
    {
        const QString fault = rule_(valueIn(target));
        if (results && !fault.isEmpty())
            results->pushError(context, fault.toStdString());
        return fault.isEmpty();
    }

private:
    Constraint* cloneInto(void* memory) const override { return new (memory) RuleConstraint(*this); }
    size_t sizeOf() const override { return sizeof(RuleConstraint); }

    ValueRule rule_;
};

class RuleBuilder : public valijson::ConstraintBuilder {
public:
    explicit RuleBuilder(const SchemaPlan& plan) : plan_(plan) {}

    valijson::constraints::Constraint* make(const Adapter& index) const override
    {
        return new RuleConstraint(plan_.rules.at(static_cast<size_t>(index.asInteger())));
    }

private:
    const SchemaPlan& plan_;
};

/// valijson reports the innermost fault first, and then each schema that fails because of it.
QString firstFault(const valijson::ValidationResults& results)
{
    if (results.numErrors() == 0)
        return "does not fit the schema";
    Context steps = results.begin()->context;
    QString fault = QString::fromStdString(results.begin()->description);
    // These are reported on the object, though they are about one of its members.
    static const QRegularExpression member(
        R"(^(?:Missing required property|Missing dependency|Failed .* property name) '(.*)'\.$)");
    if (const auto match = member.match(fault); match.hasMatch()) {
        steps.push_back('[' + match.captured(1).toStdString() + ']');
        fault = fault.startsWith("Missing") ? "is required" : "does not fit its schema";
    }
    QString place;
    for (size_t n = 1; n < steps.size(); ++n) {
        const QString step = QString::fromStdString(steps[n]);
        const QString name = step.sliced(1).chopped(1).left(100);
        const bool isIndex = n > 1 && std::ranges::all_of(name, [](QChar c) { return c.isDigit(); });
        place += isIndex ? step : (n > 1 ? "." : "") + name;
    }
    return place.isEmpty() ? fault : place + ": " + fault;
}

} // namespace

Result<Schema> Schema::compile(const Json& schema, const QString& place)
{
    const auto plan = planSchema(schema, place);
    if (!plan)
        return fail(plan.error());
    const auto compiled = std::make_shared<valijson::Schema>();
    try {
        valijson::SchemaParser parser;
        // The parser deletes its builders.
        parser.addConstraintBuilder(SchemaPlan::ruleKeyword, new RuleBuilder(*plan));
        parser.populateSchema(QtJsonAdapter(plan->structure), *compiled);
    } catch (const std::exception& error) {
        return fail(place + ": " + error.what());
    }
    Schema result;
    result.compiled_ = compiled;
    return result;
}

Result<> Schema::check(const Json& object) const
{
    const QJsonDocument document = qtDocument(object.bytes());
    if (!document.isObject())
        return fail(object.isObject() ? "cannot be checked: " + syntaxFault(object.bytes()) : "must be a JSON object");
    const auto validates = [&](valijson::ValidationResults* faults) {
        return valijson::Validator().validate(*compiled_, QtJsonAdapter(document.object()), faults);
    };
    try {
        if (validates(nullptr))
            return {};
        // Naming one fault means collecting them all, and each of a million values may have one.
        constexpr qsizetype maxValuesExplained = 100'000;
        if (std::ranges::count(object.raw(), ',') > maxValuesExplained)
            return fail("do not fit the schema; send fewer values to learn which");
        valijson::ValidationResults faults;
        validates(&faults);
        return fail(firstFault(faults));
    } catch (const std::exception& failure) {
        return fail(QString("cannot be checked: ") + failure.what());
    }
}

} // namespace bk
