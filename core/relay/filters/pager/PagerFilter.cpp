#include "relay/filters/pager/PagerFilter.h"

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

QString serverNameIn(const Json& result)
{
    const Json info = result["serverInfo"];
    return (info ? info : result["_meta"][revision::serverInfoKey])["name"].toText();
}

} // namespace

PagerFilter::PagerFilter(Context& context, std::shared_ptr<ResultStore> store)
    : Filter(context), store_(std::move(store))
{
    tools_.nameAfter(policy().entry);
}

void PagerFilter::onRequest(Request request)
{
    const Message& message = request.message;
    if (message.method() == Method::Initialize)
        clientProfile_ = &profileOfClient(context().clientName(message));
    if (message.method() == Method::Initialize || message.method() == Method::Discover)
        request.onReply([this](const Reply& reply) { tools_.nameAfter(serverNameIn(reply.message.result())); });
    if (budgetFor(message) == 0)
        return sendUp(std::move(request));

    if (message.method() == Method::ListTools) {
        const auto listing = std::make_shared<Listing>(std::move(request));
        return fetchTools(listing, listing->request.message);
    }
    if (message.method() == Method::CallTool && message.param("name").toString() == tools_.readMoreName())
        return std::move(request).answer(readMore(message));
    if (message.method() == Method::Listen)
        listen_ = message;
    if (message.method() == Method::GetTask) {
        request.onReply([this, message](Reply& reply) {
            reply.message = withTaskResultPaged(message, reply.message, reply.message.result());
        });
    }
    if (mayBePaged(message))
        request.onReply([this, message](Reply& reply) { page(message, reply); });
    sendUp(std::move(request));
}

void PagerFilter::onServerMessage(const Message& message)
{
    const bool isAboutTask = listen_.json() && message.methodName().toString() == "notifications/tasks";
    sendDown(isAboutTask ? withTaskResultPaged(listen_, message, message.params()) : message);
}

void PagerFilter::onPolicyChange(const Policy& before)
{
    if (before.maxResultBytes != policy().maxResultBytes || before.profile != policy().profile)
        announceNewTools();
}

const Profile& PagerFilter::profileFor(const Message& request) const
{
    if (policy().profile != nullptr)
        return *policy().profile;
    return revision::isStateless(request) ? profileOfClient(context().clientName(request)) : *clientProfile_;
}

qsizetype PagerFilter::budgetFor(const Message& request) const
{
    if (policy().maxResultBytes)
        return *policy().maxResultBytes;
    const Profile& profile = profileFor(request);
    if (!profile.resultsGoToModel)
        return 0;
    return policy().kind == Kind::Adapter ? std::min(profile.maxPageBytes, maxAdapterPageBytes) : profile.maxPageBytes;
}

PageFrame PagerFilter::frameFor(const Message& request) const
{
    return {.id = request.id(),
            .budget = budgetFor(request),
            .maxLines = profileFor(request).maxPageLines,
            .tool = QString::fromStdString(tools_.readMoreName()),
            .resourceUri = request.method() == Method::ReadResource ? request.param("uri") : Json()};
}

bool PagerFilter::mayBePaged(const Message& request) const
{
    switch (request.method()) {
    case Method::CallTool: return !tools_.hasApp(request.param("name").toString());
    case Method::ReadResource: return policy().kind == Kind::Adapter;
    case Method::TaskResult: return true;
    default: return false;
    }
}

void PagerFilter::page(const Message& request, Reply& reply)
{
    // While output schemas are withheld, no client rejects one more member.
    if (!reply.note.isEmpty() && profileFor(request).prefersStructuredContent) {
        if (const Json structured = reply.message.result()["structuredContent"]; structured.isObject())
            reply.message =
                reply.message.replaced(structured, structured.with("bridgekeeperNote", Json::text(reply.note)));
    }
    const Message& whole = reply.message;
    const qsizetype budget = budgetFor(request);
    const qsizetype bytes = whole.json().size() - whole.id().size() + request.id().size();
    if (budget == 0 || bytes <= budget || (whole.error() && !takesToolResult(request)))
        return;
    // An error of that size would fill the model's context as surely as a result.
    const Json result = whole.error() ? toolError(request, Json::string(whole.error().raw())) : whole.result();
    const SplitResult split(result, budget);
    if (!split.isPageable() || bytes - split.uncountedBytes() <= budget)
        return;
    reply.wholeBytes = bytes;
    reply.message = store_->add(split, frameFor(request));
}

/// In revision 2026-07-28 a completed task carries the tool's result inside it.
Message PagerFilter::withTaskResultPaged(const Message& request, const Message& message, const Json& task)
{
    PageFrame frame = frameFor(request);
    const Json result = frame.budget > 0 && message.json().size() > frame.budget ? task["result"] : Json();
    if (!result.isObject())
        return message;
    const SplitResult split(result, frame.budget);
    if (!split.isPageable() || message.json().size() - split.uncountedBytes() <= frame.budget)
        return message;
    frame.budget -= std::min(message.json().size() - result.size(), frame.budget / 2);
    return message.replaced(result, store_->add(split, frame).result());
}

Message PagerFilter::readMore(const Message& call)
{
    PageFrame frame = frameFor(call);
    frame.extras.members = {revision::resultTypeFor(call)};
    const auto next = store_->read(call.param("arguments"), frame);
    return next ? *next : refusalOf(call, cutToFit(next.error(), frame.budget / 2));
}

/// Some clients read only a list's first page, and `read_more` must be on it beside every real tool.
void PagerFilter::fetchTools(const std::shared_ptr<Listing>& listing, const Message& request)
{
    sendUp(listing->request.fork(request, [this, listing](Reply& reply) { takeTools(listing, reply); }));
}

void PagerFilter::takeTools(const std::shared_ptr<Listing>& listing, Reply& reply)
{
    const Message& request = listing->request.message;
    if (const Json result = reply.message.result(); result["tools"].isArray()) {
        const auto cursor = listing->pages.add(result);
        if (cursor && *cursor)
            return fetchTools(listing, request.withParam("cursor", *cursor));
        reply.message = cursor ? reply.message.withResult(
                                     result.with("tools", tools_.present(listing->pages.tools())).without("nextCursor"))
                               : refusalOf(request, cursor.error() + '.');
    }
    std::move(listing->request).answer(reply);
}

} // namespace bk
