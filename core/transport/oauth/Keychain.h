// Asks the system keychain, through `bridgekeeper-keychain`. That program alone links QtKeychain and D-Bus, which
// would slow the start of every relay.
#pragma once

#include <QObject>

#include <functional>

namespace bk::auth::keychain {

/// The program's exit code.
enum class Outcome { Done = 0, Failed = 1, NotSaved = 10, Locked = 11, NoKeychain = 12 };

/// The program takes one of these, an account, and optionally `unlockFlag`. Secrets pass on its stdin and stdout.
inline constexpr const char* loadVerb = "load";
inline constexpr const char* saveVerb = "save";
inline constexpr const char* eraseVerb = "erase";
inline constexpr const char* unlockFlag = "--unlock";

struct Request {
    const char* verb;
    QString account;
    QByteArray secret;
    bool mayAskToUnlock = false;
    /// The bus on which the keychain was last reached.
    QString busSocket;
};

struct Reply {
    Outcome outcome = Outcome::Failed;
    QByteArray secret;
    /// For an outcome other than Done and NotSaved: the cause and the fix.
    QString error;
    QString busSocket;
};

/// Tries each bus that may be the user's until one has a keychain. `done` is not called once `context` is destroyed.
void ask(Request request, QObject* context, std::function<void(const Reply&)> done);

} // namespace bk::auth::keychain
