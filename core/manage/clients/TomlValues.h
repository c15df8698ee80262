// Turns TOML into JSON, and JSON values and keys into TOML.
#pragma once

#include "base/protocol/Json.h"

#include <span>

namespace bk::clients {

/// Keys come out sorted, and what JSON lacks (dates, `inf`, `nan`) as strings. The error names the line and never
/// quotes the text, which may hold secrets.
Result<Json> readToml(const QByteArray& text);

/// As in `a."b c"`.
QByteArray tomlKey(std::span<const std::string> path);
/// On one line.
QByteArray tomlAssignment(std::span<const std::string> path, const Json& value);
QByteArray tomlValue(const Json& value);
/// One for each member, but for a null, which TOML cannot express.
QByteArrayList tomlAssignments(const Json& table);

} // namespace bk::clients
