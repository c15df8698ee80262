// The JSON Schema keywords that valijson 1.0 gets wrong. It truncates a number before `multipleOf`, stops counting
// characters at a NUL, overflows the stack in std::regex, and compares every pair of items for `uniqueItems`.
#pragma once

#include "base/protocol/Json.h"

#include <QJsonValue>

#include <functional>

namespace bk {

/// Says what is wrong with a value, as in "must have the format date"; empty if nothing is.
using ValueRule = std::function<QString(const QJsonValue&)>;

/// The rule that a keyword with this setting stands for. An error for any keyword that cannot be checked.
Result<ValueRule> valueRule(const std::string& keyword, const Json& setting);

} // namespace bk
