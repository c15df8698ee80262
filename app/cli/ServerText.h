// Makes what a server wrote safe to print: none of it may move the cursor or command the terminal.
#pragma once

#include "base/protocol/Json.h"

namespace bk::cli {

/// Keeps tabs and line ends, and shows every other control character as a symbol, such as ␛.
QString inert(QString text);
/// The same value, with the control characters that JSON lets stand in a string escaped too.
QString inertJson(const Json& json);

} // namespace bk::cli
