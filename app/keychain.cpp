// `bridgekeeper-keychain`: loads, saves or erases one secret in the system keychain, as auth/Keychain.h describes.
#include "transport/oauth/Keychain.h"

#include "base/platform/Program.h"
#include "base/platform/keychain/Condition.h"

#include <QCoreApplication>
#include <QEventLoop>
#include <QFile>
#include <qt6keychain/keychain.h>

#include <iostream>

namespace {

using namespace bk::auth::keychain;

constexpr const char* serviceName = "Bridgekeeper";

/// Done when the keychain is open.
Outcome accessToKeychain()
{
    switch (bk::keychainCondition()) {
    case bk::KeychainCondition::Open: return Outcome::Done;
    case bk::KeychainCondition::Locked: return Outcome::Locked;
    case bk::KeychainCondition::Absent: return Outcome::NoKeychain;
    }
    Q_UNREACHABLE();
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
    if (const Outcome condition = accessToKeychain(); condition != Outcome::Done)
        return condition;
    if (job.error() == QKeychain::EntryNotFound)
        return Outcome::NotSaved;
    if (job.error() == QKeychain::AccessDeniedByUser)
        return Outcome::Locked;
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
    const Outcome condition = accessToKeychain();
    const bool mayProceed =
        condition == Outcome::Done || (condition == Outcome::Locked && arguments.contains(unlockFlag));
    return mayProceed ? verbs[arguments[0]](arguments[1]) : condition;
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    bk::program::prepare();
    return static_cast<int>(obey(QCoreApplication::arguments().sliced(1)));
}
