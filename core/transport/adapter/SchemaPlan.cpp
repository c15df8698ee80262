#include "transport/adapter/SchemaPlan.h"

#include "base/protocol/QtJson.h"
#include "transport/adapter/JsonDocument.h"

#include <QJsonArray>

#include <map>
#include <set>

namespace bk {
namespace {

/// Each target of a `$ref` becomes a numbered definition; the root is number 0.
class Planner {
public:
    Planner(Json root, QString place) : root_(std::move(root)), place_(std::move(place)) {}

    Result<SchemaPlan> run()
    {
        QJsonObject definitions;
        for (qsizetype n = 0; n < references_.size() && error_.isEmpty(); ++n) {
            const QString reference = references_[n];
            const QString place = place_ + reference.sliced(1).replace('/', '.');
            // valijson mistakes a definition's own `propertyNames` for the definition, so each gets a wrapper.
            definitions[QString::number(n)] = allOf({schema(resolveReference(root_, reference), place, n)});
        }
        if (error_.isEmpty() && hasLoop())
            reject(place_, "a $ref leads back to itself without entering a property or an item");
        if (!error_.isEmpty())
            return fail(error_);
        plan_.structure = allOf({referenceTo(0)});
        plan_.structure["definitions"] = definitions;
        return plan_;
    }

private:
    /// The definition that applies to the same value as the schema at hand, if any does.
    using Owner = std::optional<qsizetype>;
    static constexpr qsizetype maxReferences = 1000;

    static QJsonObject allOf(const QJsonArray& schemas) { return {{"allOf", schemas}}; }
    static QJsonObject referenceTo(qsizetype n) { return {{"$ref", "#/definitions/" + QString::number(n)}}; }

    QJsonObject reject(const QString& place, const QString& why)
    {
        if (error_.isEmpty())
            error_ = place + ": " + why;
        return {};
    }

    QJsonObject withRule(ValueRule rule)
    {
        plan_.rules.push_back(std::move(rule));
        return {{SchemaPlan::ruleKeyword, int(plan_.rules.size()) - 1}};
    }

    QJsonObject never(const QString& fault)
    {
        return withRule([fault](const QJsonValue&) { return fault; });
    }

    /// valijson's own messages do not say which types or values would pass.
    QJsonObject withFault(const QJsonObject& test, const QString& fault)
    {
        return {{"if", test}, {"else", never(fault)}};
    }

    QJsonObject schema(const Json& node, const QString& place, Owner owner)
    {
        if (node.type() == Json::Type::Boolean)
            return node.isTrue() ? QJsonObject() : never("is not allowed");
        if (!node.isObject())
            return reject(place, "must be a schema: an object, true or false");

        QJsonObject out;
        QJsonArray parts;
        const auto members = node.members();
        for (const auto& [keyword, setting] : members) {
            const QString key = QString::fromStdString(keyword);
            const QString here = place + '.' + key;
            switch (kindOfKeyword(keyword)) {
            case KeywordKind::Annotation:
            case KeywordKind::Definitions: break;
            case KeywordKind::Reference: parts += reference(setting.toText(), here, owner); break;
            case KeywordKind::Schemas: out[key] = schemas(key, setting, here, owner); break;
            case KeywordKind::SchemasByName: out[key] = schemasByName(key, setting, here, owner); break;
            case KeywordKind::Value: parts += valueKeyword(key, setting, here); break;
            }
        }
        if (members["additionalProperties"] == "false"_json && out.contains("properties"))
            out["additionalProperties"] =
                never("is unknown; expected: " + out["properties"].toObject().keys().join(", "));
        parts.prepend(out);
        return allOf(parts);
    }

    QJsonValue schemas(const QString& key, const Json& setting, const QString& place, Owner owner)
    {
        const bool isList = key.endsWith("Of");
        if (!isList && !QStringList{"not", "if", "then", "else"}.contains(key))
            owner.reset();
        if (!isList && !(key == "items" && setting.isArray()))
            return schema(setting, place, owner);
        QJsonArray list;
        for (const Json& element : setting.elements())
            list.append(schema(element, place + QString("[%1]").arg(list.size()), owner));
        if (list.isEmpty())
            reject(place, "must be a list of one schema or more");
        return list;
    }

    QJsonObject schemasByName(const QString& key, const Json& setting, const QString& place, Owner owner)
    {
        if (!setting.isObject())
            return reject(place, "must be an object");
        const bool isDependency = key == "dependencies";
        QJsonObject out;
        for (const auto& [member, value] : setting.members()) {
            const QString name = QString::fromStdString(member);
            if (isDependency && value.isArray())
                out[name] = names(value, place + '.' + name);
            else
                out[name] = schema(value, place + '.' + name, isDependency ? owner : Owner());
        }
        return out;
    }

    QJsonObject valueKeyword(const QString& key, const Json& setting, const QString& place)
    {
        static const QMap<QString, QString> comparisons{
            {"minimum", "at least"}, {"exclusiveMinimum", "more than"}, {"enum", "one of"},
            {"maximum", "at most"},  {"exclusiveMaximum", "less than"}, {"const", "exactly"},
        };
        const QJsonValue value = qtDocument('[' + setting.bytes() + ']')[0];
        if (key == "type")
            return type(value.isArray() ? value.toArray() : QJsonArray{value}, place);
        if (key == "required")
            return {{key, names(setting, place)}};
        if (key == "minItems" || key == "maxItems" || key == "minProperties" || key == "maxProperties")
            return value.toInt(-1) < 0 ? reject(place, "must be a whole number from 0 to 2147483647")
                                       : QJsonObject{{key, value}};
        if (!comparisons.contains(key)) {
            const auto rule = valueRule(key.toStdString(), setting);
            return rule ? withRule(*rule) : reject(place, rule.error());
        }
        if (key == "enum" && value.toArray().isEmpty())
            return reject(place, "must be a list of one value or more");
        if (key.endsWith("imum") && !value.isDouble())
            return reject(place, "must be a number");
        return withFault({{key, value}}, QString("must be %1 %2").arg(comparisons[key], setting.bytes()).left(500));
    }

    QJsonObject type(const QJsonArray& names, const QString& place)
    {
        static const QStringList known{"null", "boolean", "number", "integer", "string", "array", "object"};
        const QStringList types = QVariant(names.toVariantList()).toStringList();
        if (types.isEmpty() || !std::ranges::all_of(types, [](const QString& name) { return known.contains(name); }))
            return reject(place, "must be one of " + known.join(", ") + ", or a list of those");
        // valijson's integers have 32 bits, so an integer is checked as a number that is a multiple of 1.
        const bool needsWhole = types.contains("integer") && !types.contains("number");
        QJsonObject test = needsWhole ? withRule(valueRule("multipleOf", "1"_json).value()) : QJsonObject();
        test["type"] = QJsonArray::fromStringList(QStringList(types).replaceInStrings("integer", "number"));
        return withFault(test, "must be of type " + types.join(" or "));
    }

    QJsonArray names(const Json& setting, const QString& place)
    {
        if (!setting.isArray() || !std::ranges::all_of(setting.elements(), &Json::isString))
            reject(place, "must be a list of names");
        return qtDocument(setting.bytes()).array();
    }

    QJsonObject reference(const QString& target, const QString& place, Owner owner)
    {
        if (!references_.contains(target)) {
            if (!resolveReference(root_, target))
                return reject(place, QString("'%1' is not in this schema; write it like #/$defs/name").arg(target));
            if (references_.size() > maxReferences)
                return reject(place, QString("a schema may refer to at most %1 others").arg(maxReferences));
            references_ += target;
        }
        const qsizetype n = references_.indexOf(target);
        if (owner)
            appliesInPlace_[*owner].insert(n);
        return referenceTo(n);
    }

    /// Repeatedly removes the definitions that lead to no other; those of a loop remain.
    bool hasLoop()
    {
        for (bool shrank = true; shrank;) {
            for (auto& [from, targets] : appliesInPlace_)
                std::erase_if(targets, [this](qsizetype n) { return !appliesInPlace_.contains(n); });
            shrank = std::erase_if(appliesInPlace_, [](const auto& entry) { return entry.second.empty(); }) > 0;
        }
        return !appliesInPlace_.empty();
    }

    Json root_;
    QString place_;
    QStringList references_{"#"};
    std::map<qsizetype, std::set<qsizetype>> appliesInPlace_;
    SchemaPlan plan_;
    QString error_;
};

} // namespace

KeywordKind kindOfKeyword(const std::string& keyword)
{
    using enum KeywordKind;
    static const std::vector<std::pair<KeywordKind, std::set<std::string>>> kinds{
        {Annotation,
         {"$schema", "$id", "$comment", "title", "description", "default", "examples", "deprecated", "readOnly",
          "writeOnly", "contentEncoding", "contentMediaType"}},
        {Definitions, {"definitions", "$defs"}},
        {Reference, {"$ref"}},
        {Schemas,
         {"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "items", "additionalItems", "contains",
          "additionalProperties", "propertyNames"}},
        {SchemasByName, {"properties", "dependencies"}},
    };
    for (const auto& [kind, keywords] : kinds) {
        if (keywords.contains(keyword))
            return kind;
    }
    return keyword.starts_with("x-") ? Annotation : Value;
}

Result<SchemaPlan> planSchema(const Json& schema, const QString& place)
{
    return Planner(schema, place).run();
}

} // namespace bk
