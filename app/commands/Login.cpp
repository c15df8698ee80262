// `login` and `logout`: an entry's sign-in begins and ends, with or without a Supervisor.
#include "app/commands/Login.h"

#include "app/cli/ServerText.h"
#include "app/commands/Commands.h"
#include "app/commands/Orders.h"
#include "base/settings/Settings.h"
#include "manage/doctor/Remedy.h"
#include "transport/oauth/SharedSignIn.h"
#include "transport/oauth/SignIn.h"

#include <QEventLoop>

namespace bk::cli {
namespace {

/// Calls `operation` with a context and a completion, and handles events until that has run.
template <class T = void>
Result<T> completed(auto operation)
{
    QEventLoop loop;
    Result<T> outcome = fail("interrupted");
    operation(&loop, [&](const Result<T>& result) {
        outcome = result;
        loop.quit();
    });
    loop.exec();
    return outcome;
}

Result<Entry> loadEntryWithUrl(const QString& name)
{
    auto entry = loadEntry(name);
    if (entry && entry->kind() != Kind::Bridge)
        return fail(QString("\"%1\" has no sign-in: only a server with a URL has one").arg(name));
    return entry;
}

Exit concludeSignIn(const Entry& entry, const Result<>& result, const QString& success)
{
    if (!result)
        return refuse(inert(result.error()));
    for (const QString& name : auth::entriesSharingSignIn(entry)) {
        if (const auto followed = giveOrder({control::Verb::Retry, name}); !followed)
            warn(followed.error());
    }
    return conclude({}, success.arg(entry.name));
}

Exit signInTo(const Entry& entry)
{
    const auto showUrl = [](const QUrl& url) {
        print("Sign in with your browser. If none opens, visit:\n\n" + url.toString(QUrl::FullyEncoded) + '\n');
    };
    const auto signedIn = completed([&](QObject* context, auto done) { auth::signIn(entry, context, showUrl, done); });
    return concludeSignIn(entry, signedIn, "Signed in to \"%1\".");
}

Exit runLogin(const Arguments& arguments)
{
    const auto entry = loadEntryWithUrl(arguments.value("NAME"));
    return entry ? signInTo(*entry) : refuse(entry.error());
}

Exit runLogout(const Arguments& arguments)
{
    const auto entry = loadEntryWithUrl(arguments.value("NAME"));
    if (!entry)
        return refuse(entry.error());
    const auto hadTokens = completed<bool>(std::bind_front(auth::signOut, *entry));
    return concludeSignIn(*entry, hadTokens.transform([](bool) {}),
                          hadTokens == true ? "Signed out of \"%1\"." : "You were not signed in to \"%1\".");
}

} // namespace

Exit signInIfNeeded(const Entry& entry)
{
    // An entry may be added while its server is down, so that is not reported.
    if (completed<auth::SignInState>(std::bind_front(auth::checkSignIn, entry)) != auth::SignInState::Needed)
        return Exit::Done;
    const Exit exit = signInTo(entry);
    if (exit != Exit::Done)
        warn("the entry is saved; sign in later with " + commandFor("login", entry.name));
    return exit;
}

bool forgetTokensOf(const Entry& entry)
{
    const auto forgotten = completed(std::bind_front(auth::signOutIfUnused, entry));
    if (!forgotten)
        warn(forgotten.error());
    return forgotten.has_value();
}

Result<> forgetAllTokens()
{
    return completed(auth::signOutEverywhere);
}

Command loginCommand()
{
    return {"login", "Sign in to an entry's server, in the browser", {entryName}, runLogin};
}

Command logoutCommand()
{
    return {"logout", "Erase an entry's tokens", {entryName}, runLogout};
}

} // namespace bk::cli
