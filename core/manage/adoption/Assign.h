// Sets an entry's options by the names of their flags, so that an import checks them as `add` does.
#pragma once

#include "base/settings/Options.h"

namespace bk::adoption {

inline Result<> assign(Options& options, const QString& flag, const QString& value)
{
    const Option* option = findOption(flag);
    if (option == nullptr)
        return fail(QString("it needs --%1, which Bridgekeeper does not have").arg(flag));
    return option->assign(options, value);
}

} // namespace bk::adoption
