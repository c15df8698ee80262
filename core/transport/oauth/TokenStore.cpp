#include "transport/oauth/TokenStore.h"

#include "base/platform/Files.h"
#include "base/platform/Paths.h"
#include "base/protocol/QtJson.h"

#include <QDir>
#include <QJsonObject>
#include <QTimer>

namespace bk::auth {
namespace {

using Place = TokenStore::Place;
using keychain::Outcome;

constexpr int storeVersion = 1;
constexpr qint64 storeFileLimit = 4 << 20;

/// The record of where secrets go.
struct Choice {
    Place place = Place::Undecided;
    QString busSocket;

    bool operator==(const Choice&) const = default;
};

QString choiceFile()
{
    return TokenStore::folder() + "/place.json";
}

/// Empty for a file that is missing or has no content.
Result<QJsonObject> readStoreFile(const QString& path)
{
    const auto bytes = readFileIfPresent(path, storeFileLimit);
    if (!bytes)
        return fail(bytes.error());
    if (bytes->value_or("").trimmed().isEmpty())
        return {};
    const QJsonObject json = qtDocument(**bytes).object();
    const int version = json["version"].toInt();
    if (version > storeVersion)
        return fail(QString("%1 is from a newer release; upgrade Bridgekeeper").arg(path));
    if (version < 1)
        return fail(QString("%1 is damaged; delete it, then sign in again").arg(path));
    return json;
}

Result<> writeStoreFile(const QString& path, QJsonObject json)
{
    json["version"] = storeVersion;
    return writePrivateFile(path, QJsonDocument(json).toJson());
}

Result<Choice> readChoice()
{
    return readStoreFile(choiceFile()).transform([](const QJsonObject& json) {
        if (json.isEmpty())
            return Choice{};
        return Choice{json["place"] == "files" ? Place::Files : Place::Keychain, json["bus"].toString()};
    });
}

Result<> recordChoice(const Choice& choice)
{
    if (readChoice() == choice)
        return {};
    return writeStoreFile(choiceFile(),
                          {{"place", choice.place == Place::Files ? "files" : "keychain"}, {"bus", choice.busSocket}});
}

/// Made from the whole path, so that two homes of one user share no secret.
QString accountFor(const QString& file)
{
    return paths::digest(file.toUtf8());
}

StoreError storeFailure(const QString& message)
{
    return {StoreError::Kind::Failed, message};
}

Stored<> asStored(const keychain::Reply& reply)
{
    if (reply.outcome == Outcome::Done || reply.outcome == Outcome::NotSaved)
        return {};
    const auto kind = reply.outcome == Outcome::Failed ? StoreError::Kind::Failed : StoreError::Kind::Locked;
    return std::unexpected(StoreError{kind, reply.error});
}

Stored<> saveInFile(const QString& file, const QByteArray& secret)
{
    return recordChoice({Place::Files})
        .and_then([&] { return writeStoreFile(file, {{"secret", QString(secret.toBase64())}}); })
        .transform_error(storeFailure);
}

} // namespace

template <class Callback>
void TokenStore::enqueue(Callback done, std::function<void(const std::type_identity_t<Callback>&)> operation)
{
    operations_.emplace_back([this, done = std::move(done), operation = std::move(operation)] {
        operation([this, done](const auto& result) {
            operations_.pop_front();
            if (!operations_.empty())
                startNext();
            done(result);
        });
    });
    if (operations_.size() == 1)
        startNext();
}

void TokenStore::startNext()
{
    QTimer::singleShot(0, this, operations_.front());
}

void TokenStore::load(const QString& key, Loaded done)
{
    enqueue(std::move(done), [this, key](const Loaded& finish) { loadFile(fileFor(key), finish); });
}

void TokenStore::save(const QString& key, const QByteArray& secret, Done done)
{
    enqueue(std::move(done), [this, key, secret](const Done& finish) { saveFile(fileFor(key), secret, finish); });
}

void TokenStore::erase(const QString& key, Done done)
{
    enqueue(std::move(done), [this, key](const Done& finish) { eraseFiles({fileFor(key)}, finish); });
}

void TokenStore::eraseAll(Done done)
{
    enqueue(std::move(done), [this](const Done& finish) {
        QStringList files;
        for (const QFileInfo& file : QDir(folder()).entryInfoList({"*.token"}, QDir::Files))
            files += file.filePath();
        eraseFiles(files << choiceFile(), finish);
    });
}

void TokenStore::loadFile(const QString& file, const Loaded& done)
{
    const auto json = readStoreFile(file);
    if (!json) {
        done(std::unexpected(storeFailure(json.error())));
    } else if (json->isEmpty()) {
        done(std::nullopt);
    } else if (!json->contains("account")) {
        done(QByteArray::fromBase64(json->value("secret").toString().toLatin1()));
    } else {
        askKeychain({keychain::loadVerb, json->value("account").toString()}, [done](const keychain::Reply& reply) {
            done(asStored(reply).transform(
                [&reply] { return reply.outcome == Outcome::Done ? std::optional(reply.secret) : std::nullopt; }));
        });
    }
}

void TokenStore::saveFile(const QString& file, const QByteArray& secret, const Done& done)
{
    const auto chosen = place();
    if (!chosen) {
        done(std::unexpected(storeFailure(chosen.error())));
    } else if (*chosen == Place::Files
               || (*chosen == Place::Undecided && !qEnvironmentVariableIsEmpty(noKeychainVariable))) {
        done(saveInFile(file, secret));
    } else {
        askKeychain({keychain::saveVerb, accountFor(file), secret}, [file, secret, done](const keychain::Reply& reply) {
            if (reply.outcome == Outcome::NoKeychain && place().value_or(Place::Keychain) != Place::Keychain) {
                done(saveInFile(file, secret));
                return;
            }
            done(asStored(reply).and_then([&] {
                return recordChoice({Place::Keychain, reply.busSocket})
                    .and_then([&] { return writeStoreFile(file, {{"account", accountFor(file)}}); })
                    .transform_error(storeFailure);
            }));
        });
    }
}

void TokenStore::eraseFiles(QStringList files, const Done& done)
{
    const auto accountIn = [](const QString& file) {
        return readStoreFile(file).value_or(QJsonObject()).value("account").toString();
    };
    while (!files.isEmpty() && accountIn(files.first()).isEmpty()) {
        if (const auto removed = removeFile(files.takeFirst()); !removed) {
            done(removed.transform_error(storeFailure));
            return;
        }
    }
    if (files.isEmpty()) {
        done({});
        return;
    }
    // The file goes last: it is the only record that the keychain holds something of ours.
    askKeychain({keychain::eraseVerb, accountIn(files.first())}, [this, files, done](const keychain::Reply& reply) {
        const auto erased =
            asStored(reply).and_then([&files] { return removeFile(files.first()).transform_error(storeFailure); });
        erased ? eraseFiles(files.sliced(1), done) : done(erased);
    });
}

void TokenStore::askKeychain(keychain::Request request, const std::function<void(const keychain::Reply&)>& done)
{
    request.mayAskToUnlock = unlock_ == Unlock::Ask;
    request.busSocket = readChoice().value_or(Choice{}).busSocket;
    keychain::ask(std::move(request), this, [done](const keychain::Reply& reply) {
        // The bus is a hint for later calls, so a failure to note it does not fail this one.
        if (!reply.busSocket.isEmpty() && place() == Place::Keychain)
            std::ignore = recordChoice({Place::Keychain, reply.busSocket});
        done(reply);
    });
}

Result<Place> TokenStore::place()
{
    return readChoice().transform([](const Choice& choice) { return choice.place; });
}

QString TokenStore::folder()
{
    return paths::stateFolder() + "/tokens";
}

QString TokenStore::fileFor(const QString& key)
{
    return folder() + '/' + paths::digest(key.toUtf8()) + ".token";
}

} // namespace bk::auth
