// Has the Supervisor follow a change that a dialog saved, even though the dialog closes at once.
#pragma once

#include "ipc/Observer.h"

namespace bk::ui {

/// With no Supervisor there is nothing to do: the next one reads the settings when it starts.
inline void reloadSupervisor()
{
    auto* observer = new Observer;
    if (observer->attach())
        observer->order({control::Verb::Reload}, [observer](const Result<>&) { observer->deleteLater(); });
    else
        observer->deleteLater();
}

} // namespace bk::ui
