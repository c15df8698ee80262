// JSON files that people write: reading one, laying one out, and finding what a `$ref` in it points to.
#pragma once

#include "base/protocol/Json.h"

namespace bk {

/// The object in a file, without the space between its tokens. An error names the line and never quotes the text.
Result<Json> parseDocument(const QByteArray& bytes);

/// Laid out for people, with keys in their order and each short value on one line.
QByteArray indented(const Json& json, const QByteArray& margin = {});

/// What a reference such as `#/definitions/id` points to in `root`, or no value.
Json resolveReference(const Json& root, const QString& reference);

} // namespace bk
