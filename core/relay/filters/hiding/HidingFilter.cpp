#include "relay/filters/hiding/HidingFilter.h"

namespace bk {

void HidingFilter::onRequest(Request request)
{
    if (callsHiddenTool(request.message)) {
        const QString why = QString("the user has hidden the tool %1. The call was not run. Use another tool.")
                                .arg(request.message.param("name").toText());
        const Message refusal = refusalOf(request.message, why);
        return std::move(request).answer(refusal);
    }
    if (request.method() == Method::ListTools)
        request.onReply([this](Reply& reply) { reply.message = withoutHiddenTools(reply.message); });
    sendUp(std::move(request));
}

/// A server may run a call that has no id.
void HidingFilter::onClientMessage(const Message& message)
{
    if (!callsHiddenTool(message))
        sendUp(message);
}

void HidingFilter::onPolicyChange(const Policy& before)
{
    if (before.hiddenTools == policy().hiddenTools)
        return;
    globs_ = ToolGlobs(policy().hiddenTools);
    announceNewTools();
}

bool HidingFilter::callsHiddenTool(const Message& message) const
{
    return message.method() == Method::CallTool && !globs_.isEmpty() && globs_.hides(message.param("name").toText());
}

Message HidingFilter::withoutHiddenTools(const Message& reply) const
{
    const Json list = globs_.isEmpty() ? Json() : reply.result()["tools"];
    if (!list.isArray())
        return reply;
    auto tools = itemsOf(list);
    if (!tools)
        return refusalOf(reply, QString("its tool list has more than %1 tools.").arg(maxListItems));
    std::erase_if(*tools, [this](const Json& tool) { return globs_.hides(tool["name"].toText()); });
    return reply.replaced(list, Json::array(*tools));
}

} // namespace bk
