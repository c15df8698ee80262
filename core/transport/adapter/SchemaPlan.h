// Vets a JSON Schema, and splits it into the structure that valijson walks and the rules for single values.
#pragma once

#include "transport/adapter/ValueRules.h"

#include <QJsonObject>

namespace bk {

struct SchemaPlan {
    /// The keyword in `structure` whose value is an index into `rules`.
    static constexpr const char* rulesKeyword = "rules";

    QJsonObject structure;
    /// In each list, the first fault is the one reported.
    std::vector<std::vector<ValueRule>> rules;
};

/// An error starts with the place of the mistake, of which `place` is the root.
Result<SchemaPlan> planSchema(const Json& schema, const QString& place);

/// What a keyword holds.
enum class KeywordKind { Annotation, Definitions, Reference, Schemas, SchemasByName, Count, Names, Other };
KeywordKind kindOfKeyword(const std::string& keyword);

} // namespace bk
