// Whether the tray starts when the user logs in.
#pragma once

#include "base/platform/Result.h"

#include <QStringList>

namespace bk::autostart {

bool isEnabled();
Result<> setEnabled(bool enabled);

/// What the system knows the choice by. Each home has its own, so that trying Bridgekeeper in a scratch one leaves
/// the user's choice alone.
QString name();
/// The tray's program and arguments.
QStringList command();

} // namespace bk::autostart
