#include "guard/Guard.h"

namespace bk {

void Guard::fromClient(const Message& message)
{
    if (message.method() == Method::CallTool && config_.filter.hides(message.param("name").toText())) {
        const QString text =
            "Bridgekeeper: the user has hidden the tool %1 of the MCP server %2. The call was not run. "
            "Use another tool.";
        if (message.isRequest())
            toClient_(failureReply(message, text.arg(message.param("name").toText(), config_.server)));
        return;
    }
    if (message.isRequest() && message.method() == Method::ListTools && !config_.filter.isEmpty())
        lists_.insert(idKey(message.id()));
    toSession_(message);
}

void Guard::fromSession(const Message& message)
{
    if (!message.isResponse() || lists_.erase(idKey(message.id())) == 0 || !message.result())
        return toClient_(message);
    std::vector<Json> tools = message.result()["tools"].elements();
    std::erase_if(tools, [this](const Json& tool) { return config_.filter.hides(tool["name"].toText()); });
    toClient_(message.withResult(message.result().with("tools", Json::array(tools))));
}

} // namespace bk
