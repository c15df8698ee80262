// The MCP methods that Bridgekeeper treats specially. All others pass as Method::Other.
#pragma once

#include <array>
#include <string_view>

namespace bk {

enum class Method {
    Other,
    Initialize,
    Initialized,
    Discover,
    Ping,
    Cancelled,
    Progress,
    SetLevel,
    Subscribe,
    Unsubscribe,
    Listen,
    Acknowledged,
    CallTool,
    ReadResource,
    GetPrompt,
    Complete,
    ListTools,
    ListPrompts,
    ListResources,
    ListTemplates,
    ListTasks,
    GetTask,
    TaskResult,
    UpdateTask,
    CancelTask,
    ToolsChanged,
    PromptsChanged,
    ResourcesChanged,
    ResourceUpdated,
    RootsChanged,
    Log,
};

Method methodNamed(std::string_view name);
std::string_view nameOf(Method method);

/// Whether running the method twice does what running it once does.
bool isRepeatable(Method method);
/// Whether a request stays open for as long as the client wants it to.
bool isEndless(Method method);
/// Whether it concerns a task that is running already.
bool isAboutTask(Method method);
/// Whether its result says what the server offers: a handshake or a list.
bool describesServer(Method method);

/// A list that a client reads from a server, and how the server describes it.
struct ListKind {
    Method method;
    std::string_view member;
    std::string_view capability;
    Method changed;
};

inline constexpr std::array listKinds{
    ListKind{Method::ListTools, "tools", "tools", Method::ToolsChanged},
    ListKind{Method::ListPrompts, "prompts", "prompts", Method::PromptsChanged},
    ListKind{Method::ListResources, "resources", "resources", Method::ResourcesChanged},
    ListKind{Method::ListTemplates, "resourceTemplates", "resources", Method::ResourcesChanged},
};

/// Null for a method that lists none of these.
const ListKind* listKindOf(Method method);

} // namespace bk
