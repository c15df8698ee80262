// An entry's manifest joined with its flags: all that its sessions share.
#pragma once

#include "base/settings/Entry.h"
#include "relay/Upstream.h"
#include "transport/adapter/Manifest.h"
#include "transport/http/HttpClient.h"

namespace bk {

class Adapter {
public:
    /// Connects to nothing yet. Fails for a mistake in the manifest, and for a flag that is missing or does not suit
    /// it.
    static Result<std::shared_ptr<Adapter>> load(const Entry& entry);

    /// The adapter must outlive the upstream.
    std::unique_ptr<Upstream> makeUpstream();
    /// Reads the header file and the variables again.
    Result<> loadHeaders(const Options& options);

    const Manifest& manifest() const { return manifest_; }
    const Headers& headers() const { return headers_; }
    bool isOnThisMachine() const;

private:
    Result<> checkAddress(const Options& options) const;

    Manifest manifest_;
    Headers headers_;
    QString caFile_;
    std::optional<HttpClient> client_;
};

} // namespace bk
