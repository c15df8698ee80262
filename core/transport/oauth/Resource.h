// An MCP server as OAuth sees it, and the name under which its sign-in is kept.
#pragma once

#include "base/settings/Entry.h"
#include "transport/http/HttpTransfer.h"

namespace bk::auth {

struct Resource {
    Endpoint endpoint;
    /// The user's. They go to the server's origin alone.
    Headers headers;
    Options options;
    /// Names its tokens and locks. All entries and bridges that would ask for the same token share them.
    QString key;

    /// `entry` must have a URL.
    static Result<Resource> of(const Entry& entry);

    /// Credentials that the user has set are never replaced by a sign-in.
    bool hasFixedCredentials() const;
    /// A URL that the server or its metadata names, if secrets may go there. `role` is what an error calls it.
    Result<QUrl> trusted(const QString& url, const QString& role) const;
};

QString keyFor(const Entry& entry);

} // namespace bk::auth
