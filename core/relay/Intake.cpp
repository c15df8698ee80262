#include "relay/Intake.h"

namespace bk {
namespace {

Message notAMessage(const Json& json)
{
    const Json id = json["id"];
    const bool isUsable = json["method"] && (id.isString() || id.toNumber());
    return Message::errorReply(isUsable ? id : Json(), RpcError::InvalidRequest,
                               R"(Bridgekeeper: this is no JSON-RPC message. It needs "jsonrpc": "2.0" and a method.)");
}

Message notSent(const Json& id, RpcError code, const QString& why)
{
    return Message::errorReply(id, code, QString("Bridgekeeper: the line was not sent, because %1.").arg(why));
}

} // namespace

void Intake::read(const Line& line)
{
    const auto write = [this](const Message& error) { write_(error.json(), {}, {}); };
    if (line.oversize) {
        const QString text =
            QString("Bridgekeeper: the message is larger than %1 MiB and was not sent. Send less at once.")
                .arg(maxMessageBytes >> 20);
        return write(Message::errorReply(salvageId(line.text), RpcError::InvalidRequest, text));
    }
    const auto json = parseWireJson(line.text);
    if (!json) {
        // A request that was written to its end gets its id back, or its client would wait for ever.
        const bool isRequest = line.text.endsWith('}') && line.text.contains(R"("method")");
        return write(notSent(isRequest ? salvageId(line.text) : Json(), RpcError::Parse, json.error()));
    }
    const auto elements = splitBatch(*json);
    if (!elements)
        return write(notSent({}, RpcError::InvalidRequest, elements.error()));
    if (elements->empty())
        return take(*json, nullptr);

    const auto batch = std::make_shared<Batch>();
    for (const Json& element : *elements)
        take(element, batch);
    countDown(*batch);
}

void Intake::take(const Json& json, const BatchPointer& batch)
{
    const auto message = Message::from(json);
    if (batch && (!message || message->isRequest()))
        ++batch->awaited;

    if (!message) {
        const Message error = notAMessage(json);
        respond(error, error.id(), batch);
    } else if (message->isRequest()) {
        takeRequest(*message, batch);
    } else if (message->method() != Method::Cancelled) {
        onMessage_(*message);
    } else if (const auto cancelled = open_.extract(idKey(message->param("requestId")))) {
        cancelled.mapped().cancel(*message);
    }
}

void Intake::takeRequest(const Message& message, const BatchPointer& batch)
{
    const Json id = message.id().detached();
    if (message.method() == Method::Ping)
        return respond(Message::reply(id, "{}"_json), id, batch);
    const auto [slot, isNew] = open_.try_emplace(idKey(id));
    if (!isNew) {
        const QString text = "A request with this id is still running.";
        return respond(Message::errorReply(id, RpcError::InvalidRequest, text), id, batch);
    }

    Request request(message, clock_.now(), [this, id, batch](const Reply& reply) {
        open_.erase(idKey(id));
        respond(reply.message, id, batch);
    });
    if (batch)
        request.onCancel([this, batch](const Message&) { countDown(*batch); });
    slot->second = request.handle();
    onRequest_(std::move(request));
}

void Intake::respond(const Message& reply, const Json& id, const BatchPointer& batch)
{
    if (batch) {
        batch->replies.push_back(reply.withId(id).json());
        countDown(*batch);
    } else if (reply.id()) {
        write_(reply.json(), reply.id(), id);
    } else {
        write_(reply.withId(id).json(), {}, {});
    }
}

void Intake::countDown(Batch& batch)
{
    if (--batch.awaited == 0 && !batch.replies.empty())
        write_(Json::array(batch.replies), {}, {});
}

} // namespace bk
