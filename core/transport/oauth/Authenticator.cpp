#include "transport/oauth/Authenticator.h"

#include "base/platform/Browser.h"
#include "base/platform/Log.h"
#include "base/platform/Paths.h"

#include <QFileInfo>

namespace bk::auth {
namespace {

/// A model that repeats its call must not open one window after another.
constexpr Duration quietTime = 30s;

QString readNote(const QString& path)
{
    constexpr qint64 limit = 64 << 10;
    return QString::fromUtf8(readFile(path, limit).value_or(QByteArray()));
}

void leaveNote(const QString& path, const QString& text)
{
    if (const auto written = writePrivateFile(path, text.toUtf8()); !written)
        qCWarning(lcBridge).noquote() << written.error();
}

} // namespace

Authenticator::Authenticator(std::shared_ptr<HttpClient> client, Resource resource, Initiator initiator)
    : client_(std::move(client)), resource_(std::move(resource)), initiator_(initiator),
      vault_(resource_.key, initiator == Initiator::User ? TokenStore::Unlock::Ask : TokenStore::Unlock::Never),
      refresher_(*client_, resource_, vault_)
{
}

void Authenticator::signIn(const SignInRequest& request)
{
    if (std::exchange(isSigningIn_, true))
        return;
    const auto onLocked = [this, request, askedAt = QDateTime::currentDateTimeUtc()](const Result<HeldLock>& lock) {
        if (!lock)
            return finish(fail(lock.error()));
        signInLock_ = *lock;
        QFile::remove(runFile("page"));
        vault_.catchUp(
            [this, request, askedAt](const Result<>& read) { read ? begin(request, askedAt) : finish(read); });
    };
    awaitLock(runFile("lock"), consentTime + 1min, this, onLocked, [this] { followOtherSignIn(); });
}

QString Authenticator::runFile(const char* suffix) const
{
    return QString("%1/sign-in-%2.%3").arg(paths::runFolder(), resource_.key, suffix);
}

/// A user who asks while another process waits for the browser has probably closed that window.
void Authenticator::followOtherSignIn()
{
    if (initiator_ != Initiator::User)
        return;
    if (const QUrl page(readNote(runFile("page"))); !page.isEmpty() && page != page_)
        showPage(page);
}

void Authenticator::begin(const SignInRequest& request, const QDateTime& askedAt)
{
    if (!vault_.authorization().isEmpty() && vault_.authorization() != request.rejected)
        return finish({});
    const bool isDeliberate = initiator_ == Initiator::User;
    const QFileInfo failure(runFile("failure"));
    if (failure.exists() && failure.lastModified() > askedAt.addMSecs(isDeliberate ? 0 : -quietTime.count()))
        return finish(fail(readNote(failure.filePath())));
    if (!request.challenge.wantsMoreScope && isTokenUntried())
        return finish(fail("the server refuses the token that was just issued for it"));

    const auto onPage = [this](const QUrl& page) {
        leaveNote(runFile("page"), page.toString(QUrl::FullyEncoded));
        showPage(page);
    };
    const auto onEnd = [this](const Result<Credentials>& granted) {
        granted ? save(*granted) : finish(fail(granted.error()));
    };
    flow_ = std::make_unique<CodeFlow>(
        *client_, resource_, CodeFlow::Plan{request.challenge, vault_.credentials(), isDeliberate, onPage, onEnd});
    flow_->start();
}

void Authenticator::showPage(const QUrl& page)
{
    page_ = page;
    emit consentNeeded(page);
    openInBrowser(page, this, [](const Result<>& opened) {
        if (!opened)
            qCWarning(lcBridge).noquote() << "bridgekeeper:" << opened.error();
    });
}

void Authenticator::save(const Credentials& credentials)
{
    vault_.lock([this, credentials](const Result<HeldLock>& lock) {
        if (!lock)
            return finish(fail(lock.error()));
        vault_.beginAccount(*lock, credentials, [this](const Result<>& saved) {
            distrustedUntil_ = systemClock().now() + quietTime;
            QFile::remove(runFile("failure"));
            finish(saved);
        });
    });
}

void Authenticator::finish(const Result<>& outcome)
{
    if (flow_ && !page_.isEmpty()) {
        flow_->tellBrowser(outcome);
        QFile::remove(runFile("page"));
        if (!outcome)
            leaveNote(runFile("failure"), outcome.error());
    }
    // The outcome may belong to the flow.
    const QString why = outcome ? QString() : "the sign-in failed: " + outcome.error();
    flow_.reset();
    signInLock_.reset();
    page_.clear();
    isSigningIn_ = false;
    why.isEmpty() ? emit signedIn() : emit signInFailed(why);
}

} // namespace bk::auth
