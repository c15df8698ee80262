#include "transport/oauth/SignIn.h"

#include "base/settings/Url.h"
#include "transport/oauth/Account.h"
#include "transport/oauth/Authenticator.h"

#include <QDir>

namespace bk::auth {
namespace {

/// No value when the server accepts the request.
using ProbeReply = std::optional<Challenge>;

/// Calls `done` from the event loop, and ends `work`.
template <class T>
Completion<T> deliverAndDelete(QObject* work, Completion<T> done)
{
    return [work, done = std::move(done)](const Result<T>& result) {
        QTimer::singleShot(0, work, [work, done, result] {
            work->setParent(nullptr);
            work->deleteLater();
            done(result);
        });
    };
}

/// One check or sign-in, outside any session.
class SignInTask : public QObject {
public:
    SignInTask(QObject* parent, const Resource& resource, Authenticator::Initiator initiator)
        : QObject(parent), authenticator_(client_, resource, initiator), fetcher_(*client_, authenticator_.resource())
    {
    }

    void check(const Completion<SignInState>& done)
    {
        authenticator_.refresher().prepare(this, [this, done](const Refresher::Outcome& token) {
            token ? checkToken(true, done) : done(fail(token.error().detail));
        });
    }

    void signIn(const std::function<void(const QUrl&)>& showUrl, const Completion<>& done)
    {
        if (showUrl)
            connect(&authenticator_, &Authenticator::consentNeeded, this, showUrl);
        connect(&authenticator_, &Authenticator::signedIn, this, [done] { done({}); });
        connect(&authenticator_, &Authenticator::signInFailed, this, [done](const QString& why) { done(fail(why)); });
        authenticator_.vault().catchUp([this, done](const Result<>& read) {
            if (!read)
                return done(read);
            probeServer(HttpRequest::Verb::Post, {}, [this, done](const Result<ProbeReply>& reply) {
                reply ? startSignIn(*reply, done) : done(fail(reply.error()));
            });
        });
    }

private:
    void checkToken(bool mayRefresh, const Completion<SignInState>& done)
    {
        const QByteArray sent = authenticator_.vault().authorization();
        probeServer(HttpRequest::Verb::Post, sent, [=, this](const Result<ProbeReply>& reply) {
            if (!reply)
                return done(fail(reply.error()));
            if (!*reply)
                return done(sent.isEmpty() ? SignInState::NotNeeded : SignInState::SignedIn);
            if (!mayRefresh)
                return done(SignInState::Needed);
            authenticator_.refresher().replace(sent, this, [this, done](const Refresher::Outcome& token) {
                if (token)
                    checkToken(false, done);
                else if (token.error().code == ErrorCode::NeedsLogin)
                    done(SignInState::Needed);
                else
                    done(fail(token.error().detail));
            });
        });
    }

    void startSignIn(const ProbeReply& reply, const Completion<>& done)
    {
        const SignInRequest request{reply.value_or(Challenge()), authenticator_.vault().authorization()};
        if (reply)
            return authenticator_.signIn(request);
        // Some servers let everyone list their tools, and ask for a token only when one is called.
        discover(fetcher_, {}, [this, request, done](const Result<Authority>& authority) {
            if (authority && !authority->isGuessed)
                authenticator_.signIn(request);
            else
                done(fail(authority ? "the server does not ask for a sign-in" : authority.error()));
        });
    }

    /// Asks for something that opens no session. An HTTP+SSE server takes only a GET at its URL.
    void probeServer(HttpRequest::Verb verb, const QByteArray& authorization, const Completion<ProbeReply>& done)
    {
        const Resource& resource = authenticator_.resource();
        HttpRequest request{.verb = verb, .endpoint = resource.endpoint, .headers = resource.headers, .timeout = 15s};
        addMissingHeaders(request.headers, {{"Accept", "application/json, text/event-stream"}});
        if (!authorization.isEmpty())
            request.headers.push_back({"Authorization", authorization});
        if (verb == HttpRequest::Verb::Post) {
            addMissingHeaders(request.headers, {{"Content-Type", "application/json"}});
            request.body = R"({"jsonrpc":"2.0","id":1,"method":"tools/list"})";
        }
        transfer_ = std::make_unique<HttpTransfer>(*client_, request, [=, this](HttpTransfer& transfer) {
            const int status = transfer.status();
            // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the transfer is about to go.
            const QString error = transfer.errorText();
            const ProbeReply reply = Challenge::from(status, transfer.header("WWW-Authenticate"));
            transfer_.reset();
            if (status == 0 || status / 100 == 3 || status == 429 || status >= 500) {
                done(fail(QString("%1 cannot be reached: %2")
                              .arg(displayUrl(request.endpoint.url()),
                                   error.isEmpty() ? QString("HTTP %1").arg(status) : error)));
            } else if (verb == HttpRequest::Verb::Post && (status == 404 || status == 405)) {
                probeServer(HttpRequest::Verb::Get, authorization, done);
            } else {
                done(reply);
            }
        });
    }

    std::shared_ptr<HttpClient> client_ = std::make_shared<HttpClient>();
    Authenticator authenticator_;
    Fetcher fetcher_;
    std::unique_ptr<HttpTransfer> transfer_;
};

} // namespace

void checkSignIn(const Entry& entry, QObject* context, Completion<SignInState> done)
{
    auto* work = new QObject(context);
    const auto finish = deliverAndDelete(work, std::move(done));
    if (entry.kind() != Kind::Bridge)
        return finish(SignInState::NotNeeded);
    entry.hideSecrets();
    const auto resource = Resource::of(entry);
    if (!resource)
        return finish(fail(resource.error()));
    if (resource->hasFixedCredentials())
        return finish(SignInState::NotNeeded);
    (new SignInTask(work, *resource, Authenticator::Initiator::Client))->check(finish);
}

void signIn(const Entry& entry, QObject* context, const std::function<void(const QUrl&)>& showUrl, Completion<> done)
{
    auto* work = new QObject(context);
    const auto finish = deliverAndDelete(work, std::move(done));
    if (entry.kind() != Kind::Bridge)
        return finish(fail("only an MCP server with a URL has a sign-in"));
    entry.hideSecrets();
    const auto resource = Resource::of(entry);
    if (!resource)
        return finish(fail(resource.error()));
    if (resource->hasFixedCredentials())
        return finish(fail("it has an Authorization header or a password of its own; remove that to sign in"));
    (new SignInTask(work, *resource, Authenticator::Initiator::User))->signIn(showUrl, finish);
}

void signOut(const Entry& entry, QObject* context, Completion<bool> done)
{
    auto* vault = new Vault(keyFor(entry), TokenStore::Unlock::Ask);
    vault->setParent(context);
    const auto finish = deliverAndDelete(vault, std::move(done));
    // This vault has read nothing, so it is stale exactly when the store has tokens.
    if (entry.kind() != Kind::Bridge || !vault->isStale())
        return finish(false);
    vault->erase([finish](const Result<>& erased) { finish(erased.transform([] { return true; })); });
}

void signOutEverywhere(QObject* context, Completion<> done)
{
    auto* store = new TokenStore(TokenStore::Unlock::Ask);
    store->setParent(context);
    store->eraseAll([finish = deliverAndDelete(store, std::move(done))](const Stored<>& erased) {
        if (erased)
            QDir(accountFolder()).removeRecursively();
        finish(erased.transform_error(messageOf<StoreError>));
    });
}

} // namespace bk::auth
