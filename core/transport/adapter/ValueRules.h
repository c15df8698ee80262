// The JSON Schema keywords that look at one value alone. valijson's own take integers to have 32 bits, stop counting
// characters at a NUL, overflow the stack in std::regex and compare every pair of items.
#pragma once

#include "base/protocol/Json.h"

#include <QJsonValue>

#include <functional>

namespace bk {

/// Says what is wrong with a value, as in "must be a string"; empty if nothing is.
using ValueRule = std::function<QString(const QJsonValue&)>;

/// The rule that a keyword with this setting stands for. An error for any keyword that cannot be checked.
Result<ValueRule> valueRule(const std::string& keyword, const Json& setting);

} // namespace bk
