// What a plan or a dialog says about an entry before it is saved.
#pragma once

#include "base/settings/Entry.h"

namespace bk::adoption {

/// The entry in one line, with every value that may be a secret masked.
QString describe(const Entry& entry);

/// Whether it is a URL with no fixed Authorization header, for which a client's own sign-in does not carry over.
bool mayNeedSignIn(const Entry& entry);

} // namespace bk::adoption
