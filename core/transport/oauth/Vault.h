// One server's credentials: this process's copy, kept in step with the token store that all processes share.
#pragma once

#include "transport/oauth/Credentials.h"
#include "transport/oauth/HeldLock.h"
#include "transport/oauth/TokenStore.h"

namespace bk::auth {

/// No completion runs once the vault is destroyed.
class Vault : public QObject {
public:
    Vault(QString key, TokenStore::Unlock unlock);

    const Credentials& credentials() const { return credentials_; }
    /// Differs after each sign-in and sign-out, but not after a refresh.
    const QByteArray& account() const { return account_; }
    /// The value of the Authorization header; empty without a token.
    const QByteArray& authorization() const { return authorization_; }

    /// Whether the store has changed since it was read. It costs a look at one file.
    bool isStale() const { return fileIdentity(file_) != identity_; }
    void catchUp(const Completion<>& done);

    /// Excludes every other writer, then catches up. The two writes below need that lock.
    void lock(const Completion<HeldLock>& done);
    /// The copy here changes even if saving fails, since the old refresh token may be spent.
    void update(const HeldLock& writeLock, const Credentials& credentials, const Completion<>& done);
    void beginAccount(const HeldLock& writeLock, const Credentials& credentials, const Completion<>& done);
    /// Needs no readable store, and so takes the lock itself.
    void erase(const Completion<>& done);

private:
    void awaitWriteLock(const Completion<HeldLock>& done);
    void setCredentials(const Credentials& credentials);

    QString key_;
    QString file_;
    QByteArray identity_;
    Credentials credentials_;
    QByteArray account_;
    QByteArray authorization_;
    TokenStore store_;
};

} // namespace bk::auth
