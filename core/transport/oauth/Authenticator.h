// What all of a process's sessions with one server share: its credentials, their refresh, and the one sign-in.
//
// A sign-in runs under a lock across processes. Those that wait for the lock then find new tokens in the store, or
// a note that says why there are none, so one browser window serves them all.
#pragma once

#include "transport/http/HttpClient.h"
#include "transport/oauth/CodeFlow.h"
#include "transport/oauth/Refresher.h"

namespace bk::auth {

/// A server's call for a sign-in.
struct SignInRequest {
    Challenge challenge;
    /// The Authorization header that it turned down.
    QByteArray rejected;
};

class Authenticator : public QObject {
    Q_OBJECT
public:
    /// A user who asked for the sign-in may be asked to unlock the keychain, and is never made to wait.
    enum class Initiator { Client, User };

    Authenticator(std::shared_ptr<HttpClient> client, Resource resource, Initiator initiator);

    const Resource& resource() const { return resource_; }
    Vault& vault() { return vault_; }
    Refresher& refresher() { return refresher_; }

    /// Ends in signedIn() or signInFailed(). It does nothing while a sign-in is under way.
    void signIn(const SignInRequest& request);
    /// The server has accepted a request with the current token.
    void noteSuccess() { distrustedUntil_ = {}; }
    /// Whether the token has just been issued, and has yet to be accepted.
    bool isTokenUntried() const { return systemClock().now() < distrustedUntil_; }

signals:
    /// The user should visit this page.
    void consentNeeded(const QUrl& page);
    void signedIn();
    void signInFailed(const QString& why);

private:
    QString runFile(const char* suffix) const;
    void followOtherSignIn();
    void begin(const SignInRequest& request, const QDateTime& askedAt);
    void showPage(const QUrl& page);
    void save(const Credentials& credentials);
    void finish(const Result<>& outcome);

    std::shared_ptr<HttpClient> client_;
    Resource resource_;
    Initiator initiator_;
    Vault vault_;
    Refresher refresher_;

    bool isSigningIn_ = false;
    HeldLock signInLock_;
    std::unique_ptr<CodeFlow> flow_;
    QUrl page_;
    /// Until then, the refusal of a token that has never worked opens no further window.
    Instant distrustedUntil_;
};

} // namespace bk::auth
