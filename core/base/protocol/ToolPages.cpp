#include "base/protocol/ToolPages.h"

#include "base/protocol/Message.h"

namespace bk {

Result<Json> ToolPages::add(const Json& result)
{
    constexpr size_t maxPages = 1000;
    const Json::Members members = result.members();
    const auto tools = itemsOf(members["tools"]);
    bytes_ += result.size();
    if (!tools || tools_.size() + tools->size() > maxListItems || bytes_ > maxMessageBytes
        || cursors_.size() >= maxPages) {
        return fail(QString("its tool list has more than %1 tools, %2 pages or %3 MiB")
                        .arg(maxListItems)
                        .arg(maxPages)
                        .arg(maxMessageBytes >> 20));
    }
    const Json cursor = members["nextCursor"];
    const bool leadsOn = !cursor.toString().empty() && cursors_.insert(cursor.toString()).second;
    // A server that ignores cursors sends the same page again.
    if (leadsOn || tools->empty() || !std::ranges::contains(tools_, tools->front()))
        tools_.insert(tools_.end(), tools->begin(), tools->end());
    return leadsOn ? cursor : Json();
}

} // namespace bk
