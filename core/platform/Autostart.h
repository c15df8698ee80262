// Whether the tray starts when the user logs in.
#pragma once

#include "platform/Result.h"

namespace bk::autostart {

bool isEnabled();
Result<> setEnabled(bool enabled);

} // namespace bk::autostart
