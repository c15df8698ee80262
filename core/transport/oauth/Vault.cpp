#include "transport/oauth/Vault.h"

#include "base/platform/Paths.h"
#include "base/platform/Random.h"
#include "transport/oauth/Account.h"
#include "transport/oauth/Redirect.h"

#include <QFile>

namespace bk::auth {
namespace {

/// Longer than a refresh and a save can take.
constexpr Duration writeLockTimeout = 40s;

} // namespace

Vault::Vault(QString key, TokenStore::Unlock unlock)
    : key_(std::move(key)), file_(TokenStore::fileFor(key_)), store_(unlock)
{
}

void Vault::catchUp(const Completion<>& done)
{
    const QByteArray identity = fileIdentity(file_);
    if (identity == identity_)
        return done({});
    store_.load(key_, [this, identity, before = identity_, done](const Stored<std::optional<QByteArray>>& loaded) {
        if (!loaded)
            return done(fail(loaded.error().message));
        // Otherwise a write of ours has come in between, and is newer.
        if (identity_ == before) {
            identity_ = identity;
            account_ = readAccount(key_);
            setCredentials(Credentials::fromBytes(loaded->value_or(QByteArray())));
        }
        done({});
    });
}

void Vault::lock(const Completion<HeldLock>& done)
{
    awaitWriteLock([this, done](const Result<HeldLock>& writeLock) {
        if (!writeLock)
            return done(writeLock);
        catchUp([writeLock, done](const Result<>& read) { done(read.and_then([&writeLock] { return writeLock; })); });
    });
}

void Vault::update(const HeldLock& writeLock, const Credentials& credentials, const Completion<>& done)
{
    store_.save(key_, credentials.toBytes(), [this, writeLock, credentials, done](const Stored<>& saved) {
        identity_ = fileIdentity(file_);
        setCredentials(credentials);
        done(saved.transform_error(messageOf<StoreError>));
    });
}

void Vault::beginAccount(const HeldLock& writeLock, const Credentials& credentials, const Completion<>& done)
{
    account_ = randomName<256>();
    const auto named = writePrivateFile(accountFile(key_), account_);
    named ? update(writeLock, credentials, done) : done(named);
}

void Vault::erase(const Completion<>& done)
{
    awaitWriteLock([this, done](const Result<HeldLock>& writeLock) {
        if (!writeLock)
            return done(fail(writeLock.error()));
        store_.erase(key_, [this, writeLock, done](const Stored<>& erased) {
            if (erased)
                QFile::remove(accountFile(key_));
            done(erased.transform_error(messageOf<StoreError>));
        });
    });
}

void Vault::awaitWriteLock(const Completion<HeldLock>& done)
{
    awaitLock(QString("%1/tokens-%2.lock").arg(paths::runFolder(), key_), writeLockTimeout, this, done);
}

void Vault::setCredentials(const Credentials& credentials)
{
    credentials.hideSecrets();
    credentials_ = credentials;
    authorization_ = credentials.accessToken.isEmpty() ? QByteArray() : "Bearer " + credentials.accessToken.toUtf8();
}

} // namespace bk::auth
