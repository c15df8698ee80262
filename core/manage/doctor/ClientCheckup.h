// The Doctor's look at clients' configs: our entries in them, and the servers that they start themselves.
#pragma once

#include "base/settings/Settings.h"
#include "manage/doctor/Checkup.h"

#include <QProcessEnvironment>

namespace bk {

/// `settings` is null when they cannot be read.
std::vector<Checkup> examineClients(const Settings* settings, const QProcessEnvironment& login);

} // namespace bk
