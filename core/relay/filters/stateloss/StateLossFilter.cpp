#include "relay/filters/stateloss/StateLossFilter.h"

#include "relay/Note.h"

namespace bk {

void StateLossFilter::onRequest(Request request)
{
    if (request.method() == Method::CallTool && policy().kind == Kind::Local && !policy().isBehindWorker)
        request.onReply([this](Reply& reply) { annotate(reply); });
    sendUp(std::move(request));
}

void StateLossFilter::annotate(Reply& reply)
{
    if (!reply.pid || !reply.message.result())
        return;
    if (servedBy_ && servedBy_ != reply.pid) {
        const Json content = reply.message.result()["content"];
        // The note stays due until a result can carry it.
        if (!content.isArray())
            return;
        const QString text = "the MCP server %1 was restarted before this call, so its earlier state (an open page, a "
                             "transaction) is gone.";
        const Json note = noteBlock(text.arg(policy().server));
        reply.message = reply.message.replaced(content, content.appended(note));
        reply.note = note["text"].toText();
    }
    servedBy_ = reply.pid;
}

} // namespace bk
