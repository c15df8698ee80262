// Compares the names of authorization servers, which real providers do not always spell alike.
#pragma once

#include <QString>

namespace bk::auth {

/// With and without its last slash, an issuer has the same well-known URLs.
bool isSameIssuer(const QString& one, const QString& other);

/// Whether metadata that was fetched for `asked` may call its issuer `named`. The origin must be the same. The path may
/// be a parent's (Atlassian) or a child's, and may have an id or a placeholder for the tenant (Entra ID).
bool isAliasOf(const QString& named, const QString& asked);

/// Whether the `iss` of a response (RFC 9207) is exactly `issuer`, with any tenant in place of a placeholder.
bool isResponseFrom(const QString& iss, const QString& issuer);

} // namespace bk::auth
