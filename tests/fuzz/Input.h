// What the targets share: ways to read an input, and to state a promise.
#pragma once

#include "base/platform/Bytes.h"
#include "base/protocol/Json.h"

#include <optional>
#include <vector>

/// Aborts, which is how libFuzzer learns of a fault.
#define REQUIRE(promise) ((promise) ? void() : qFatal("%s:%d: %s does not hold", __FILE__, __LINE__, #promise))

namespace bk::fuzz {

/// `<<text>>` stands for 32 copies of the text, so that a short input can pass a budget, a buffer or a depth limit.
QByteArray expanded(QByteArray input);

/// Removes the first line, and returns it without its end.
QByteArray takeLine(QByteArray& input);

/// Whether a peer can read this as one message.
bool isJsonLine(const Json& json);

} // namespace bk::fuzz
