// Tells the model, once, that a server which had served its calls was replaced, and took its state along.
#pragma once

#include "base/protocol/Json.h"

namespace bk {

class StateLoss {
public:
    void noteSessionEnd(bool serverHoldsState);
    /// Takes each tool result of the current upstream session, and returns it with the note if that is due.
    /// `pid` is that of the process which served it, if that is known.
    Json annotate(const Json& result, std::optional<qint64> pid, const QString& server);

private:
    std::optional<qint64> servedBy_;
    bool hasServedCalls_ = false;
    bool isNoteDue_ = false;
};

/// The last block of the first tool result from a server that replaced another.
Json stateLostNote(const QString& server);
bool isStateLostNote(const Json& block);

} // namespace bk
