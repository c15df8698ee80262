// Reads the user's answer to a question from stdin.
#pragma once

#include <QByteArray>

namespace bk {

/// One line, trimmed; empty when there is none. A terminal is waited for without end. A pipe gets a few seconds,
/// since a program that starts us may hold one open with nothing to say.
QByteArray readAnswer();

} // namespace bk
