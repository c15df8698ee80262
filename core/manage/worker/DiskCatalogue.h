// Remembers handshakes and lists in the cache folder, so that a client which starts during an outage has its tools.
#pragma once

#include "base/settings/Entry.h"
#include "relay/Catalogue.h"

namespace bk {

/// It is a cache: a file that cannot be written or read back only means that nothing is remembered.
class DiskCatalogue final : public Catalogue {
public:
    /// Results are kept apart by the entry's target, by who is signed in, and by `context`: whatever else shapes them.
    DiskCatalogue(const Entry& entry, const QByteArray& context);

    Json recall(const std::string& key) override;
    bool isFresh(const std::string& key) override;
    void remember(const std::string& key, const Json& result) override;

private:
    QString pathOf(const std::string& key) const;

    QByteArray scope_;
    /// Empty for a server that has no sign-in.
    QString accountKey_;
};

} // namespace bk
