// What is asked of an authorization server directly: a client's identity, and tokens.
#pragma once

#include "transport/oauth/Credentials.h"
#include "transport/oauth/Discovery.h"
#include "transport/oauth/Form.h"

namespace bk::auth {

/// The user's own client, else their metadata URL, else a new registration, else `registered` if it has this redirect.
void identify(Fetcher& fetcher, const Authority& authority, const Client& registered, const QUrl& redirect,
              const QStringList& scopes, const Completion<Client>& done);

struct GrantError {
    enum class Kind { Transient, InvalidGrant, InvalidClient, Other };

    Kind kind = Kind::Other;
    QString message;
};
using Granted = std::expected<Credentials, GrantError>;

/// Presents `grant` at the token endpoint of `credentials`, and gives them back with the new tokens.
void requestTokens(Fetcher& fetcher, const Credentials& credentials, const Form& grant,
                   const std::function<void(const Granted&)>& done);

} // namespace bk::auth
