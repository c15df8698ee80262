#include "manage/worker/Recorder.h"

#include "base/platform/Log.h"

namespace bk {
namespace {

constexpr size_t maxTools = 10'000;
constexpr qsizetype longestToolName = 200;
constexpr qsizetype longestDescription = 300;

/// The flag stands before or after the content, so a large reply is read again only if it is near an end.
bool isError(const Message& reply)
{
    constexpr size_t reach = 200;
    const std::string_view result = reply.result().raw();
    const bool mayBe =
        result.substr(0, reach).contains("isError")
        || result.find("isError", result.size() - std::min(result.size(), 16 * reach)) != std::string_view::npos;
    return reply.error() || (mayBe && reply.result()["isError"].isTrue());
}

} // namespace

void Recorder::toSession(const Message& message)
{
    if (message.isRequest() && (message.method() == Method::CallTool || message.method() == Method::ListTools)) {
        open_.try_emplace(idKey(message.id()), Open{message.method(), message.param("name").toString(),
                                                    std::chrono::steady_clock::now(), bool(message.param("cursor"))});
    } else if (message.method() == Method::Cancelled) {
        const auto cancelled = open_.extract(idKey(message.param("requestId")));
        if (cancelled && cancelled.mapped().method == Method::CallTool)
            noteCall(cancelled.mapped(), 0, CallRecord::Outcome::Cancelled);
    }
}

void Recorder::fromSession(const Message& message, bool wasPaged)
{
    if (!message.isResponse())
        return;
    const auto answered = open_.extract(idKey(message.id()));
    if (!answered)
        return;
    if (answered.mapped().method == Method::ListTools)
        return noteTools(message.result(), answered.mapped().isLaterPage);
    using Outcome = CallRecord::Outcome;
    noteCall(answered.mapped(), message.json().size(),
             isError(message) ? Outcome::Error
             : wasPaged       ? Outcome::Paged
                              : Outcome::Ok);
}

Activity Recorder::take()
{
    isAnnounced_ = false;
    return std::exchange(news_, {});
}

void Recorder::noteCall(const Open& call, qint64 bytes, CallRecord::Outcome outcome)
{
    const auto duration =
        std::chrono::floor<std::chrono::microseconds>(std::chrono::steady_clock::now() - call.startedAt);
    news_.calls.push_back(
        {wallTimeNow(), QString::fromStdString(call.tool).left(longestToolName), duration, bytes, outcome});
    if (news_.calls.size() > Activity::maxKept)
        news_.calls.pop_front();
    announce();
}

void Recorder::noteTools(const Json& result, bool isLaterPage)
{
    const std::vector<Json> tools = result["tools"].elements(maxTools - (isLaterPage ? tools_.size() : 0));
    // An empty list may be a placeholder for a server that is down.
    if (tools.empty())
        return;
    if (!isLaterPage)
        tools_.clear();
    for (const Json& tool : tools) {
        const Json::Members fields = tool.members();
        tools_.push_back({fields["name"].toText().left(longestToolName),
                          log::excerpt(fields["description"].toText(), longestDescription),
                          fields["annotations"]["readOnlyHint"].isTrue()});
    }
    news_.tools = tools_;
    announce();
}

void Recorder::announce()
{
    if (!std::exchange(isAnnounced_, true))
        changed_();
}

} // namespace bk
