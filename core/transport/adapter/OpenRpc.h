// Drafts a manifest from a service's OpenRPC document.
#pragma once

#include "base/platform/Result.h"

#include <QStringList>

namespace bk {

struct DraftManifest {
    static constexpr qint64 maxDocument = 16 << 20;

    /// Indented JSON that loads as a manifest.
    QByteArray text;
    /// What the document says and the manifest cannot check.
    QStringList omissions;
};

/// With an empty `url`, the document's first server is used. An error names the place and the cause.
Result<DraftManifest> draftManifest(const QByteArray& openRpc, const QString& url);

} // namespace bk
