// One pass through the authorization code flow: discovery, the client's identity, the user's consent, the tokens.
// It stores nothing and opens nothing.
#pragma once

#include "base/platform/Random.h"
#include "base/platform/Timer.h"
#include "transport/oauth/Grants.h"
#include "transport/oauth/Redirect.h"

namespace bk::auth {

/// How long the user has to finish in the browser.
inline constexpr Duration consentTime = 5min;

class CodeFlow {
public:
    struct Plan {
        Challenge challenge;
        /// From the last sign-in. Nothing of it goes to another issuer.
        Credentials previous;
        /// The user asked for this sign-in, so it may go to a new issuer.
        bool isDeliberate = false;
        std::function<void(const QUrl&)> showPage;
        /// Runs once, and may destroy the flow.
        Completion<Credentials> done;
    };

    CodeFlow(HttpClient& client, const Resource& resource, Plan plan);

    void start();
    void tellBrowser(const Result<>& outcome) { redirect_.show(outcome); }

private:
    void prepare(const Authority& authority);
    QStringList chooseScopes(const QStringList& earlier) const;
    Result<> listen(quint16 registeredPort);
    void askForConsent(const Client& client);
    Result<QString> codeIn(const Form& response) const;
    void redeem(const Form& response);
    void finish(const Result<Credentials>& outcome);

    Plan plan_;
    Fetcher fetcher_;
    Redirect redirect_;
    Timer deadline_;
    Authority authority_;
    Credentials credentials_;
    QString verifier_ = randomName<256>();
};

} // namespace bk::auth
