// `bridgekeeper-keychain`: loads, saves or erases one secret in the system keychain, as auth/Keychain.h describes.
#include "auth/Keychain.h"

#include <QCoreApplication>
#include <QDBusConnection>
#include <QDBusObjectPath>
#include <QDBusReply>
#include <QEventLoop>
#include <QFile>
#include <qt6keychain/keychain.h>

#include <iostream>

namespace {

using namespace bk::auth::keychain;

constexpr const char* serviceName = "Bridgekeeper";

QDBusMessage callSecretService(const QString& path, const QString& interface, const QString& method,
                               const QVariantList& arguments)
{
    QDBusMessage call = QDBusMessage::createMethodCall("org.freedesktop.secrets", path, interface, method);
    call.setArguments(arguments);
    return QDBusConnection::sessionBus().call(call);
}

/// Done when the default collection is open. QtKeychain cannot tell: it reports a locked secret as a missing one.
Outcome keychainCondition()
{
    const QDBusReply<QDBusObjectPath> collection =
        callSecretService("/org/freedesktop/secrets", "org.freedesktop.Secret.Service", "ReadAlias", {"default"});
    if (collection.error().type() == QDBusError::NoReply)
        return Outcome::Locked;
    if (!collection.isValid() || collection.value().path() == "/")
        return Outcome::NoKeychain;
    const QDBusReply<QVariant> locked = callSecretService(collection.value().path(), "org.freedesktop.DBus.Properties",
                                                          "Get", {"org.freedesktop.Secret.Collection", "Locked"});
    return locked.isValid() && !locked.value().toBool() ? Outcome::Done : Outcome::Locked;
}

Outcome runJob(QKeychain::Job& job, const QString& account)
{
    QEventLoop loop;
    QObject::connect(&job, &QKeychain::Job::finished, &loop, &QEventLoop::quit);
    job.setAutoDelete(false);
    job.setKey(account);
    job.start();
    loop.exec();
    if (job.error() == QKeychain::NoError)
        return Outcome::Done;
    if (const Outcome condition = keychainCondition(); condition != Outcome::Done)
        return condition;
    if (job.error() == QKeychain::EntryNotFound)
        return Outcome::NotSaved;
    std::cerr << job.errorString().toStdString() << '\n';
    return Outcome::Failed;
}

Outcome save(const QString& account)
{
    QFile input;
    if (!input.open(stdin, QIODevice::ReadOnly))
        return Outcome::Failed;
    QKeychain::WritePasswordJob job(serviceName);
    job.setBinaryData(input.readAll());
    return runJob(job, account);
}

Outcome load(const QString& account)
{
    QKeychain::ReadPasswordJob job(serviceName);
    const Outcome outcome = runJob(job, account);
    std::cout << job.binaryData().toStdString();
    return outcome;
}

Outcome erase(const QString& account)
{
    // A deletion passes over a locked secret in silence, whereas a read asks for the password.
    QKeychain::ReadPasswordJob read(serviceName);
    if (const Outcome found = runJob(read, account); found != Outcome::Done)
        return found;
    QKeychain::DeletePasswordJob job(serviceName);
    return runJob(job, account);
}

Outcome obey(const QStringList& arguments)
{
    const QHash<QString, Outcome (*)(const QString&)> verbs{{loadVerb, load}, {saveVerb, save}, {eraseVerb, erase}};
    if (arguments.size() < 2 || !verbs.contains(arguments[0])) {
        std::cerr << "Only Bridgekeeper runs this program. See `bridgekeeper login --help`.\n";
        return Outcome::Failed;
    }
    const Outcome condition = keychainCondition();
    const bool mayProceed =
        condition == Outcome::Done || (condition == Outcome::Locked && arguments.contains(unlockFlag));
    return mayProceed ? verbs[arguments[0]](arguments[1]) : condition;
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    return static_cast<int>(obey(QCoreApplication::arguments().sliced(1)));
}
