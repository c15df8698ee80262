#include "relay/session/StateLoss.h"

#include "base/protocol/Message.h"

namespace bk {
namespace {

constexpr std::string_view noteKey = "bridgekeeper/stateLost";

} // namespace

void StateLoss::noteSessionEnd(bool serverHoldsState)
{
    const bool hasServedCalls = std::exchange(hasServedCalls_, false);
    isNoteDue_ = isNoteDue_ || (hasServedCalls && serverHoldsState);
}

Json StateLoss::annotate(const Json& result, std::optional<qint64> pid, const QString& server)
{
    hasServedCalls_ = true;
    // Other clients may have kept a shared server running while this session was closed.
    if (pid && std::exchange(servedBy_, pid) == pid)
        isNoteDue_ = false;
    const Json content = isNoteDue_ ? result["content"] : Json();
    if (!content.isArray())
        return result;
    isNoteDue_ = false;
    return result.replaced(content, content.appended(stateLostNote(server)));
}

Json stateLostNote(const QString& server)
{
    return textBlock(QString("Note from Bridgekeeper: the MCP server %1 was restarted before this call, so its earlier "
                             "state (an open page, a transaction) is gone.")
                         .arg(server))
        .with("_meta", Json().with(noteKey, "true"_json));
}

bool isStateLostNote(const Json& block)
{
    return block["_meta"][noteKey].isTrue();
}

} // namespace bk
