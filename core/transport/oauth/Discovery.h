// Finds a server's authorization server, in the order that the MCP specification gives, and checks that each
// document speaks for the party that it was fetched from.
#pragma once

#include "transport/oauth/Challenge.h"
#include "transport/oauth/Fetcher.h"

namespace bk::auth {

/// The providers that need other requests than the specification describes.
enum class Provider {
    Other,
    /// Its scopes name the resource, and it refuses `resource` beside them. With `prompt=consent`, it stops every user
    /// whose administrator has consented for them.
    EntraId,
    /// It issues refresh tokens without `offline_access`, and lists that scope even for clients that may not have it.
    Keycloak,
};

/// An authorization server, and what the MCP server wants from it.
struct Authority {
    QString issuer;
    Provider provider = Provider::Other;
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

    /// The resource indicator (RFC 8707), which is empty when none is sent, and the scopes that the MCP server lists.
    QString resource;
    QStringList resourceScopes;
};

void discover(Fetcher& fetcher, const Challenge& challenge, const Completion<Authority>& done);

} // namespace bk::auth
