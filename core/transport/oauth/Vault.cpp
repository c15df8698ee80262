#include "transport/oauth/Vault.h"

#include "base/platform/Paths.h"
#include "base/platform/Random.h"
#include "transport/oauth/Account.h"
#include "transport/oauth/Redirect.h"

#include <QFile>

namespace bk::auth {
namespace {

/// Longer than a refresh and a save can take.
constexpr Duration writerPatience = 40s;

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
            hold(Credentials::fromBytes(loaded->value_or(QByteArray())));
        }
        done({});
    });
}

void Vault::lock(const Completion<HeldLock>& done)
{
    awaitWriters([this, done](const Result<HeldLock>& turn) {
        if (!turn)
            return done(turn);
        catchUp([turn, done](const Result<>& read) { done(read.and_then([&turn] { return turn; })); });
    });
}

void Vault::update(const HeldLock& turn, const Credentials& credentials, const Completion<>& done)
{
    store_.save(key_, credentials.toBytes(), [this, turn, credentials, done](const Stored<>& saved) {
        identity_ = fileIdentity(file_);
        hold(credentials);
        done(saved.transform_error(messageOf<StoreError>));
    });
}

void Vault::beginAccount(const HeldLock& turn, const Credentials& credentials, const Completion<>& done)
{
    account_ = randomName<256>();
    const auto named = writePrivateFile(accountFile(key_), account_);
    named ? update(turn, credentials, done) : done(named);
}

void Vault::erase(const Completion<>& done)
{
    awaitWriters([this, done](const Result<HeldLock>& turn) {
        if (!turn)
            return done(fail(turn.error()));
        store_.erase(key_, [this, turn, done](const Stored<>& erased) {
            if (erased)
                QFile::remove(accountFile(key_));
            done(erased.transform_error(messageOf<StoreError>));
        });
    });
}

void Vault::awaitWriters(const Completion<HeldLock>& done)
{
    awaitLock(QString("%1/tokens-%2.lock").arg(paths::runFolder(), key_), writerPatience, this, done);
}

void Vault::hold(const Credentials& credentials)
{
    credentials.hideSecrets();
    credentials_ = credentials;
    authorization_ = credentials.accessToken.isEmpty() ? QByteArray() : "Bearer " + credentials.accessToken.toUtf8();
}

} // namespace bk::auth
