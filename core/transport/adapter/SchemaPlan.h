// Checks a JSON Schema for mistakes, which valijson would ignore, and rewrites it into the form that valijson runs.
#pragma once

#include "transport/adapter/ValueRules.h"

#include <QJsonObject>

namespace bk {

struct SchemaPlan {
    /// The keyword in `structure` whose value is an index into `rules`.
    static constexpr const char* ruleKeyword = "rule";

    QJsonObject structure;
    std::vector<ValueRule> rules;
};

/// An error starts with the place of the mistake, of which `place` is the root.
Result<SchemaPlan> planSchema(const Json& schema, const QString& place);

/// What a keyword holds.
enum class KeywordKind { Annotation, Definitions, Reference, Schemas, SchemasByName, Value };
KeywordKind kindOfKeyword(const std::string& keyword);

} // namespace bk
