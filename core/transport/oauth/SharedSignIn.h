// Entries that lead to one server share its sign-in, so what happens to it concerns them all.
#pragma once

#include "base/settings/Entry.h"

#include <functional>

namespace bk::auth {

/// It costs a look at one file, and says nothing of whether the server still takes them.
bool hasTokens(const Entry& entry);

/// The names of the saved entries that use the tokens of `entry`, its own among them.
QStringList entriesSharingSignIn(const Entry& entry);

/// signOut() for an entry that has been removed, unless a saved one uses its tokens.
void signOutIfUnused(const Entry& removed, QObject* context, Completion<> done);

} // namespace bk::auth
