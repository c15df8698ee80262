#include "relay/filters/pager/Guard.h"

#include "base/protocol/JsonString.h"
#include "base/protocol/Revision.h"

namespace bk {
namespace {

constexpr qsizetype maxAdapterPageBytes = 12'000;

/// An error may list a result's keys, and has to fit the budget as a page does.
QString cutToFit(const QString& error, qsizetype room)
{
    const std::string whole = error.toStdString();
    const std::string_view start = takeFitting(whole, room);
    return start.size() == whole.size() ? error : QString::fromUtf8(start) + "…";
}

} // namespace

Guard::Guard(GuardConfig config, MessageSink toSession, MessageSink toClient)
    : toSession_(std::move(toSession)), toClient_(std::move(toClient))
{
    configure(std::move(config));
}

void Guard::configure(GuardConfig config)
{
    config_ = std::move(config);
    tools_.nameAfter(config_.name);
}

void Guard::fromClient(const Message& message)
{
    if (!config_.store && config_.filter.isEmpty())
        return toSession_(message);
    bool isWatched = false;
    switch (message.method()) {
    case Method::Cancelled: return cancel(message);
    case Method::CallTool:
        if (answerCall(message))
            return;
        isWatched = isPaging(message) && !tools_.hasApp(message.param("name").toString());
        break;
    case Method::ReadResource: isWatched = config_.isAdapter; break;
    case Method::ListTools: isWatched = isPaging(message) || !config_.filter.isEmpty(); break;
    case Method::Initialize: clientName_ = message.param("clientInfo")["name"].toText(); [[fallthrough]];
    case Method::TaskResult:
    case Method::Discover: isWatched = true; break;
    default: break;
    }
    if (isWatched && message.isRequest())
        watched_.try_emplace(idKey(message.id()), Watched{message});
    toSession_(message);
}

bool Guard::fromSession(const Message& message)
{
    auto watched = message.isResponse() && !watched_.empty() ? watched_.extract(idKey(message.id()))
                                                             : decltype(watched_)::node_type();
    std::optional<Message> page;
    switch (watched ? watched.mapped().request.method() : Method::Other) {
    case Method::Other: break;
    case Method::ListTools: gatherTools(std::move(watched.mapped()), message); return false;
    case Method::Initialize: tools_.nameAfter(message.result()["serverInfo"]["name"].toText()); break;
    case Method::Discover: tools_.nameAfter(message.result()["_meta"][revision::serverInfoKey]["name"].toText()); break;
    default: page = firstPage(watched.mapped().request, message);
    }
    toClient_(page ? *page : message);
    return page.has_value();
}

/// A stateless client names itself in each request.
const Profile& Guard::profileFor(const Message& request) const
{
    if (config_.profile != nullptr)
        return *config_.profile;
    const Json client = request.param("_meta")[revision::clientInfoKey];
    return profileOfClient(client ? client["name"].toText() : clientName_);
}

qsizetype Guard::budgetFor(const Message& request) const
{
    if (!config_.store)
        return 0;
    if (config_.budget)
        return *config_.budget;
    const Profile& profile = profileFor(request);
    if (!profile.resultsGoToModel)
        return 0;
    return config_.isAdapter ? std::min(profile.maxPageBytes, maxAdapterPageBytes) : profile.maxPageBytes;
}

/// Returns whether the call ends here.
bool Guard::answerCall(const Message& call)
{
    const std::string name = call.param("name").toString();
    Result<Message> reply;
    if (name == tools_.readMoreName() && isPaging(call)) {
        PageFrame frame = frameFor(call);
        frame.extras.members = {revision::resultTypeFor(call)};
        reply = config_.store->read(call.param("arguments"), frame).transform_error([&frame](const QString& error) {
            return cutToFit(error, frame.budget / 2);
        });
    } else if (!config_.filter.isEmpty() && config_.filter.hides(QString::fromStdString(name))) {
        reply = fail(QString("the user has hidden the tool %1. The call was not run. Use another tool.")
                         .arg(QString::fromStdString(name)));
    } else {
        return false;
    }
    if (call.isRequest())
        toClient_(reply ? *reply : refusal(call, reply.error()));
    return true;
}

void Guard::cancel(const Message& cancellation)
{
    const std::string key = idKey(cancellation.param("requestId"));
    // While a list is being gathered, the session knows it by an id of ours.
    if (watched_.erase(key) == 0) {
        const auto gathered = std::ranges::find_if(watched_, [&key](const auto& item) {
            return item.second.pages.isPartWay() && idKey(item.second.request.id()) == key;
        });
        if (gathered != watched_.end()) {
            const Json ownId = Json::string(std::string_view(watched_.extract(gathered).key()).substr(1));
            return toSession_(cancellation.withParam("requestId", ownId));
        }
    }
    toSession_(cancellation);
}

/// Some clients read only a list's first page, and `read_more` must be on it beside every real tool.
void Guard::gatherTools(Watched list, const Message& reply)
{
    const Json id = list.request.id();
    if (!reply.result()["tools"].isArray())
        return toClient_(reply.withId(id));
    const auto cursor = list.pages.add(reply.result());
    if (!cursor)
        return toClient_(refusal(list.request, cursor.error() + '.'));

    const bool isPaged = isPaging(list.request);
    if (isPaged && *cursor) {
        const Json ownId = Json::string("bk-list-" + std::to_string(++lastOwnId_));
        const Message next = list.request.withId(ownId).withParam("cursor", *cursor);
        watched_.emplace(idKey(ownId), std::move(list));
        return toSession_(next);
    }
    const Json shown = reply.result().with("tools", tools_.present(list.pages.tools(), config_.filter, isPaged));
    toClient_(reply.withResult(isPaged ? shown.without("nextCursor") : shown).withId(id));
}

/// Nothing for a reply that may pass as it is.
std::optional<Message> Guard::firstPage(const Message& request, const Message& reply)
{
    const qsizetype budget = budgetFor(request);
    if (budget == 0 || reply.json().size() <= budget || (reply.error() && !takesToolResult(request)))
        return {};
    // An error of that size would fill the model's context as surely as a result.
    const Json result = reply.error() ? toolError(request, Json::string(reply.error().raw())) : reply.result();
    const SplitResult split(result, budget);
    if (!split.isPageable() || reply.json().size() - split.uncountedBytes() <= budget)
        return {};
    return config_.store->add(split, frameFor(request));
}

Message Guard::refusal(const Message& request, const QString& why) const
{
    return failureReply(request, QString("Bridgekeeper, for the MCP server %1: %2").arg(config_.server, why));
}

PageFrame Guard::frameFor(const Message& request) const
{
    return {.id = request.id(),
            .budget = budgetFor(request),
            .maxLines = profileFor(request).maxPageLines,
            .tool = QString::fromStdString(tools_.readMoreName()),
            .resourceUri = request.method() == Method::ReadResource ? request.param("uri") : Json()};
}

} // namespace bk
