// The environment that the user has in a terminal, which programs started from a desktop often lack.
#pragma once

#include <QProcessEnvironment>

#include <functional>

namespace bk {

/// Asks the login shell, and the desktop session for its display and bus. After 3 s, or when the shell fails,
/// `done` gets a minimal environment. It is not called once `context` is destroyed.
void askLoginEnvironment(QObject* context, const std::function<void(const QProcessEnvironment&)>& done);

} // namespace bk
