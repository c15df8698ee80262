#include "transport/oauth/Keychain.h"

#include "base/platform/Log.h"
#include "base/platform/LoginShell.h"
#include "base/platform/Paths.h"
#include "base/platform/Program.h"
#include "base/platform/SessionBus.h"
#include "base/platform/Timer.h"

#include <QCoreApplication>

namespace bk::auth::keychain {
namespace {

constexpr Duration keychainTimeout = 10s;
constexpr Duration passwordTimeout = 2min;
constexpr Duration finalSaveTimeout = 2s;

Reply unreachableKeychain()
{
    return {.outcome = Outcome::NoKeychain,
            .error = "the system keychain cannot be reached; log in to the desktop and try again"};
}

/// Deletes itself once it has replied.
class KeychainCall : public QObject {
public:
    KeychainCall(Request request, QObject* parent, std::function<void(const Reply&)> done)
        : QObject(parent), request_(std::move(request)), done_(std::move(done)),
          untried_(sessionBus::likelyAddresses(request_.busSocket)), timeout_([this] { onTimeout(); })
    {
        const auto onState = [this](QProcess::ProcessState state) {
            if (state == QProcess::NotRunning)
                onEnded();
        };
        connect(&process_, &QProcess::stateChanged, this, onState, Qt::QueuedConnection);
        QTimer::singleShot(0, this, [this] { tryNextBus(); });
    }

    /// A refresh token that was rotated exists nowhere else, so its save gets a moment to finish.
    ~KeychainCall() override
    {
        if (!request_.secret.isEmpty() && process_.state() != QProcess::NotRunning)
            process_.waitForFinished(static_cast<int>(finalSaveTimeout.count()));
        process_.close();
    }

    Q_DISABLE_COPY_MOVE(KeychainCall)

private:
    void tryNextBus()
    {
        if (untried_.isEmpty() && hasAskedLoginShell_) {
            finish(unreachableKeychain());
        } else if (!untried_.isEmpty()) {
            start(untried_.takeFirst());
        } else {
            hasAskedLoginShell_ = true;
            askLoginEnvironment(this, [this](const QProcessEnvironment& login) {
                untried_ = sessionBus::addressesIn(login);
                tryNextBus();
            });
        }
    }

    void start(const QString& address)
    {
        address_ = address;
        // QtKeychain picks its backend by the desktop's variables. With none, every caller gets the same one.
        QProcessEnvironment environment;
        environment.insert(paths::userHomeVariable, paths::userHome());
        environment.insert("LC_ALL", "C.UTF-8");
        environment.insert(sessionBus::variable, address);
        process_.setProcessEnvironment(environment);
        QStringList arguments{request_.verb, request_.account};
        if (request_.mayAskToUnlock)
            arguments << unlockFlag;
        timeout_.startIn(request_.mayAskToUnlock ? passwordTimeout : keychainTimeout);
        process_.start(QCoreApplication::applicationDirPath() + "/bridgekeeper-keychain", arguments);
        if (process_.isOpen()) {
            process_.write(request_.secret);
            process_.closeWriteChannel();
        }
    }

    void onTimeout()
    {
        hasTimedOut_ = true;
        process_.kill();
    }

    void onEnded()
    {
        timeout_.stop();
        if (hasTimedOut_) {
            finish(
                {.outcome = Outcome::Locked, .error = "the system keychain did not answer; unlock it and try again"});
            return;
        }
        if (process_.error() == QProcess::FailedToStart || process_.exitStatus() == QProcess::CrashExit) {
            finish(
                {.error =
                     QString("%1 %2; reinstall Bridgekeeper").arg(process_.program(), program::describeEnd(process_))});
            return;
        }
        switch (const auto outcome = static_cast<Outcome>(process_.exitCode())) {
        case Outcome::Done:
        case Outcome::NotSaved:
            finish({.outcome = outcome,
                    .secret = process_.readAllStandardOutput(),
                    .busSocket = sessionBus::socketOf(address_)});
            break;
        case Outcome::Locked:
            finish({.outcome = outcome, .error = "the system keychain is locked; unlock it and try again"});
            break;
        case Outcome::NoKeychain: tryNextBus(); break;
        default: finish({.error = "the system keychain failed: " + log::excerpt(process_.readAllStandardError())});
        }
    }

    void finish(const Reply& reply)
    {
        // `done` may destroy our parent.
        setParent(nullptr);
        deleteLater();
        done_(reply);
    }

    Request request_;
    std::function<void(const Reply&)> done_;
    QStringList untried_;
    QString address_;
    bool hasAskedLoginShell_ = false;
    bool hasTimedOut_ = false;
    QProcess process_;
    Timer timeout_;
};

} // namespace

void ask(Request request, QObject* context, std::function<void(const Reply&)> done)
{
    new KeychainCall(std::move(request), context, std::move(done));
}

} // namespace bk::auth::keychain
