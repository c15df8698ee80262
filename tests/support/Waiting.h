// Waits for a condition while the event loop runs, so that servers inside the test go on serving.
#pragma once

#include <functional>

namespace bk::test {

/// Returns false after 20 s, which is long enough for a busy machine.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

} // namespace bk::test
