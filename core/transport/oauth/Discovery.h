// Finds a server's authorization server, in the order that the MCP specification gives, and checks that each
// document speaks for the party that it was fetched from.
#pragma once

#include "transport/oauth/Challenge.h"
#include "transport/oauth/Fetcher.h"

namespace bk::auth {

/// An authorization server, and what the MCP server wants from it.
struct Authority {
    QString issuer;
    QUrl authorizationEndpoint;
    QUrl tokenEndpoint;
    /// Empty without dynamic registration.
    QUrl registrationEndpoint;
    QStringList authMethods;
    bool readsClientMetadata = false;
    bool promisesIss = false;
    bool offersOfflineAccess = false;
    /// There was no metadata, so these are the default endpoints of MCP 2025-03-26.
    bool isGuessed = false;

    /// The resource indicator (RFC 8707), and the scopes that the MCP server lists.
    QString resource;
    QStringList resourceScopes;
};

void discover(Fetcher& fetcher, const Challenge& challenge, const Completion<Authority>& done);

} // namespace bk::auth
