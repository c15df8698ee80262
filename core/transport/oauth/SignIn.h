// What commands and dialogs do about an entry's sign-in. The entry need not be saved, and no Supervisor is needed;
// one that runs follows on `retry`.
//
// Each function returns at once. Its `done` runs once, from the event loop, unless `context` is destroyed first,
// which abandons the work.
#pragma once

#include "base/settings/Entry.h"

#include <QUrl>

#include <functional>

namespace bk::auth {

enum class SignInState {
    /// The server asks for no sign-in, the entry has an Authorization header, or it has no URL.
    NotNeeded,
    SignedIn,
    Needed,
};

/// Asks the server, and refreshes the token if that helps. Opens no browser. Fails when the server cannot be reached
/// or the token store cannot be read.
void checkSignIn(const Entry& entry, QObject* context, Completion<SignInState> done);

/// Signs in anew. It opens the browser, and gives `showUrl` the page for a user whose browser does not appear.
/// A sign-in that another process has begun is joined.
void signIn(const Entry& entry, QObject* context, const std::function<void(const QUrl&)>& showUrl, Completion<> done);

/// Erases the entry's tokens and registration. The value says whether there were any.
void signOut(const Entry& entry, QObject* context, Completion<bool> done);

/// Erases those of every server, also of one that only `bridge` has used.
void signOutEverywhere(QObject* context, Completion<> done);

} // namespace bk::auth
