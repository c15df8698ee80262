// An MCP server that wants a token, its authorization server, and a user whose browser is a script.
// The authorization server is strict: it checks PKCE and the resource, and each refresh token works once.
#pragma once

#include "tests/support/MockServer.h"
#include "tests/support/World.h"
#include "transport/http/HttpClient.h"
#include "transport/oauth/Form.h"

namespace bk::test {

class Realm {
public:
    Realm();

    QString origin() const { return authority_.url("/").toString().chopped(1); }
    QString issuer() const { return origin() + issuerPath; }
    McpClient& bridge(const QStringList& flags = {})
    {
        return world.client(QStringList{"bridge", server.url()} + flags);
    }
    /// Adds the entry `docs` and starts a Supervisor that has our browser.
    [[nodiscard]] bool addEntry(const QStringList& flags = {});

    /// The pages that the browser has been asked to open.
    QStringList pages() const;
    /// Waits for a new page, and gives the query that it was opened with.
    auth::Form nextPage();
    /// Sends the browser back from `page` with a code, or with `changes`, and gives what it is shown.
    QString comeBack(const auth::Form& page, const auth::Form& changes = {});
    [[nodiscard]] bool consent() { return comeBack(nextPage()).contains("Signed in"); }
    /// Shakes hands, and consents meanwhile.
    [[nodiscard]] bool signIn(McpClient& client);
    void expireTokens() { scopesByToken_.clear(); }
    void revokeRefreshTokens() { scopesByRefreshToken_.clear(); }

    MockServer server;
    QString issuerPath = "/tenant";
    /// These replace members of the two metadata documents.
    QJsonObject resourceChanges;
    QJsonObject authorityChanges;
    /// When set, it is served in place of the authorization server's metadata.
    QByteArray brokenMetadata;
    /// Sees every request to the authorization server first, and returns whether it has dealt with it.
    std::function<bool(loopback::Exchange& exchange)> intercept;
    /// What a token request must have as its `resource`.
    QString expectedResource = server.url();
    /// What a tool call needs besides `read`.
    QString callScope = "read";
    int tokenStatus = 200;
    int lifetimeSeconds = 3600;
    bool refusesEveryToken = false;

    int registrations = 0;
    int redemptions = 0;
    int refreshes = 0;
    int refusals = 0;
    loopback::HttpRequest lastTokenRequest;

private:
    bool guard(const Message& message, loopback::Exchange& exchange);
    void serve(loopback::Exchange& exchange);
    void issueTokens(loopback::Exchange& exchange);

    loopback::HttpServer authority_;
    HttpClient browser_;
    qsizetype pagesSeen_ = 0;
    int issued_ = 0;
    QMap<QString, auth::Form> pagesByCode_;
    QMap<QByteArray, QString> scopesByToken_;
    QMap<QString, QString> scopesByRefreshToken_;

public:
    /// Last, since the servers go on answering while it ends its programs.
    World world;
};

Json startHandshake(McpClient& client);
/// `changes` replace members of `json`.
void respondWithJson(loopback::Exchange& exchange, int status, QJsonObject json, const QJsonObject& changes = {});

} // namespace bk::test
