#include "relay/filters/recording/Recorders.h"

#include "base/platform/Log.h"

namespace bk {
namespace {

constexpr size_t maxTools = 10'000;
constexpr qsizetype maxToolNameLength = 200;
constexpr qsizetype maxDescriptionLength = 300;

/// Nobody reads the record of a relay that has no entry, and a worker keeps its own.
bool isRecorded(const Policy& policy)
{
    return !policy.entry.isEmpty() && !policy.isBehindWorker;
}

/// The flag stands before or after the content, so a large reply is read again only if it is near an end.
bool isError(const Message& reply)
{
    constexpr size_t reach = 200;
    const std::string_view result = reply.result().raw();
    const bool mayBe = result.substr(0, reach).contains("isError")
                       || result.substr(result.size() - std::min(result.size(), 16 * reach)).contains("isError");
    return reply.error() || (mayBe && reply.result()["isError"].isTrue());
}

} // namespace

void CallRecorder::onRequest(Request request)
{
    if (request.method() != Method::CallTool || !isRecorded(policy()))
        return sendUp(std::move(request));

    using Outcome = CallRecord::Outcome;
    using std::chrono::steady_clock;
    // The relay's clock counts milliseconds, and most calls take less than one.
    const auto note = [this, tool = request.message.param("name").toText().left(maxToolNameLength),
                       start = steady_clock::now()](qint64 bytes, Outcome outcome) {
        const auto duration = std::chrono::floor<std::chrono::microseconds>(steady_clock::now() - start);
        auto& calls = log_().calls;
        calls.push_back({wallTimeNow(), tool, duration, bytes, outcome});
        if (calls.size() > Activity::maxKept)
            calls.pop_front();
    };
    request.onCancel([note](const Message&) { note(0, Outcome::Cancelled); });
    request.onReply([note](const Reply& reply) {
        const Outcome success = reply.wholeBytes ? Outcome::Paged : Outcome::Ok;
        note(reply.wholeBytes.value_or(reply.message.json().size()), isError(reply.message) ? Outcome::Error : success);
    });
    sendUp(std::move(request));
}

void ToolRecorder::onRequest(Request request)
{
    if (request.method() == Method::ListTools && isRecorded(policy())) {
        request.onReply([this, isFirstPage = !request.message.param("cursor")](const Reply& reply) {
            note(reply.message.result(), isFirstPage);
        });
    }
    sendUp(std::move(request));
}

void ToolRecorder::note(const Json& listResult, bool isFirstPage)
{
    const std::vector<Json> tools = listResult["tools"].elements(maxTools - (isFirstPage ? 0 : tools_.size()));
    // An empty list may be a placeholder for a server that is down.
    if (tools.empty())
        return;
    if (isFirstPage)
        tools_.clear();
    for (const Json& tool : tools) {
        const Json::Members fields = tool.members();
        tools_.push_back({fields["name"].toText().left(maxToolNameLength),
                          log::excerpt(fields["description"].toText(), maxDescriptionLength),
                          fields["annotations"]["readOnlyHint"].isTrue()});
    }
    log_().tools = tools_;
}

} // namespace bk
