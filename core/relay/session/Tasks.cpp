#include "relay/session/Tasks.h"

#include "base/protocol/Revision.h"

namespace bk {
namespace {

constexpr Duration pollInterval = 5s;
constexpr size_t maxTasks = 1000;
/// A larger result is no task, and is not read again to find that out.
constexpr qsizetype maxTaskBytes = 64 << 10;

Json taskStartedBy(const Message& call, const Message& reply)
{
    if (call.param("task"))
        return reply.result()["task"];
    const bool mayBeTask = revision::isStateless(call) && reply.result().size() <= maxTaskBytes;
    return mayBeTask && reply.result()["resultType"].toString() == "task" ? reply.result() : Json();
}

} // namespace

void Tasks::noteReply(const Message& request, const Message& reply)
{
    if (request.method() == Method::GetTask)
        return noteStatus(request.param("taskId"), reply.result()["status"]);
    if (request.method() == Method::TaskResult)
        return noteStatus(request.param("taskId"), {});

    const Json task = request.method() == Method::CallTool ? taskStartedBy(request, reply) : Json();
    if (const Json id = task["taskId"]; id && running_.size() < maxTasks) {
        const Json meta = revision::isStateless(request) ? request.param("_meta").without("progressToken") : Json();
        const Json params = Json::object({{"taskId", id}, {"_meta", meta}});
        running_[id.toString()].query = Message::request("0"_json, Method::GetTask, params);
        noteStatus(id, task["status"]);
    }
}

void Tasks::poll()
{
    for (auto& [id, task] : running_) {
        if (!context_.hasReached(task.pollAt))
            continue;
        task.pollAt = never;
        inFlight_.send(task.query, 0ms, [this, id = task.query.param("taskId")](const Outcome& outcome) {
            noteStatus(id, outcome ? outcome->result()["status"] : Json());
        });
    }
}

void Tasks::noteStatus(const Json& taskId, const Json& status)
{
    const auto task = running_.find(taskId.toString());
    if (task == running_.end())
        return;
    if (status.toString() == "working" || status.toString() == "input_required")
        task->second.pollAt = context_.now() + pollInterval;
    else
        running_.erase(task);
}

} // namespace bk
