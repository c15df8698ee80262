#include "base/protocol/Method.h"

#include <algorithm>

namespace bk {
namespace {

struct KnownMethod {
    Method method;
    std::string_view name;
    bool repeatable = false;
};

constexpr std::array knownMethods{
    KnownMethod{Method::Other, ""},
    KnownMethod{Method::CallTool, "tools/call"},
    KnownMethod{Method::Initialize, "initialize", true},
    KnownMethod{Method::Initialized, "notifications/initialized", true},
    KnownMethod{Method::Discover, "server/discover", true},
    KnownMethod{Method::Ping, "ping", true},
    KnownMethod{Method::Cancelled, "notifications/cancelled"},
    KnownMethod{Method::Progress, "notifications/progress"},
    KnownMethod{Method::SetLevel, "logging/setLevel", true},
    KnownMethod{Method::Subscribe, "resources/subscribe", true},
    KnownMethod{Method::Unsubscribe, "resources/unsubscribe", true},
    KnownMethod{Method::Listen, "subscriptions/listen", true},
    KnownMethod{Method::Acknowledged, "notifications/subscriptions/acknowledged"},
    KnownMethod{Method::ReadResource, "resources/read", true},
    KnownMethod{Method::GetPrompt, "prompts/get", true},
    KnownMethod{Method::Complete, "completion/complete", true},
    KnownMethod{Method::ListTools, "tools/list", true},
    KnownMethod{Method::ListPrompts, "prompts/list", true},
    KnownMethod{Method::ListResources, "resources/list", true},
    KnownMethod{Method::ListTemplates, "resources/templates/list", true},
    KnownMethod{Method::ListTasks, "tasks/list", true},
    KnownMethod{Method::GetTask, "tasks/get", true},
    KnownMethod{Method::TaskResult, "tasks/result", true},
    KnownMethod{Method::UpdateTask, "tasks/update"},
    KnownMethod{Method::CancelTask, "tasks/cancel"},
    KnownMethod{Method::ToolsChanged, "notifications/tools/list_changed"},
    KnownMethod{Method::PromptsChanged, "notifications/prompts/list_changed"},
    KnownMethod{Method::ResourcesChanged, "notifications/resources/list_changed"},
    KnownMethod{Method::ResourceUpdated, "notifications/resources/updated"},
    KnownMethod{Method::RootsChanged, "notifications/roots/list_changed"},
    KnownMethod{Method::Log, "notifications/message"},
};

const KnownMethod& known(Method method)
{
    return *std::ranges::find(knownMethods, method, &KnownMethod::method);
}

} // namespace

Method methodNamed(std::string_view name)
{
    const auto* found = std::ranges::find(knownMethods, name, &KnownMethod::name);
    return found == knownMethods.end() ? Method::Other : found->method;
}

std::string_view nameOf(Method method)
{
    return known(method).name;
}

bool isRepeatable(Method method)
{
    return known(method).repeatable;
}

bool isEndless(Method method)
{
    return method == Method::Listen || method == Method::TaskResult;
}

bool isAboutTask(Method method)
{
    return method == Method::GetTask || method == Method::TaskResult || method == Method::UpdateTask
           || method == Method::CancelTask;
}

bool describesServer(Method method)
{
    return method == Method::Initialize || method == Method::Discover || listKindOf(method) != nullptr;
}

const ListKind* listKindOf(Method method)
{
    const auto* found = std::ranges::find(listKinds, method, &ListKind::method);
    return found == listKinds.end() ? nullptr : found;
}

} // namespace bk
