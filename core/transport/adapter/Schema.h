// Checks JSON against a JSON Schema (draft 7).
#pragma once

#include "base/protocol/Json.h"

#include <memory>

namespace valijson {
class Schema;
}

namespace bk {

class Schema {
public:
    /// Refuses a schema that has a mistake, or a keyword that cannot be checked. `place` names it in the error.
    static Result<Schema> compile(const Json& schema, const QString& place);

    /// Takes an object. The error is the first fault and its place, as in "clips[2].name: must be of type string".
    /// It never quotes a value.
    Result<> check(const Json& object) const;

private:
    std::shared_ptr<const valijson::Schema> compiled_;
};

} // namespace bk
