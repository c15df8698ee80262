#include "relay/filters/safety/SafetyFilter.h"

namespace bk {

void SafetyFilter::onRequest(Request request)
{
    const Message& message = request.message;
    if (request.safetyCheck)
        return sendUp(std::move(request));

    if (message.method() == Method::ListTools) {
        request.onReply([this, isFirstPage = !message.param("cursor")](const Reply& reply) {
            if (reply.message.result())
                learn(reply.message.result(), isFirstPage);
        });
    } else if (message.method() == Method::CallTool && !message.param("task")) {
        request.safetyCheck = [this, name = message.param("name").toString()] { return readOnlyTools_.contains(name); };
    } else if (message.method() == Method::ReadResource && policy().kind == Kind::Adapter) {
        // It runs one of the adapter's tools, and only the worker knows whether that one writes.
        request.safetyCheck = [] { return false; };
    }
    sendUp(std::move(request));
}

void SafetyFilter::onServerMessage(const Message& message)
{
    if (message.method() == Method::ToolsChanged)
        readOnlyTools_.clear();
    sendDown(message);
}

void SafetyFilter::learn(const Json& listResult, bool isFirstPage)
{
    if (isFirstPage)
        readOnlyTools_.clear();
    for (const Json& tool : listResult["tools"].elements(maxListItems)) {
        const Json::Members fields = tool.members();
        if (fields["annotations"]["readOnlyHint"].isTrue())
            readOnlyTools_.insert(fields["name"].toString());
    }
}

} // namespace bk
