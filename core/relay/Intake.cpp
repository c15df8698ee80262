#include "relay/Intake.h"

namespace bk {
namespace {

Json notAMessage(const Json& json)
{
    const Json id = json["id"];
    const bool isUsable = json["method"] && (id.isString() || id.toNumber());
    return Message::errorReply(isUsable ? id : Json(), RpcError::InvalidRequest,
                               R"(Bridgekeeper: this is no JSON-RPC message. It needs "jsonrpc": "2.0" and a method.)")
        .json();
}

Json notSent(const Json& id, RpcError code, const QString& why)
{
    return Message::errorReply(id, code, QString("Bridgekeeper: the line was not sent, because %1.").arg(why)).json();
}

} // namespace

void Intake::fromClient(const Line& line)
{
    if (line.oversize) {
        const QString text =
            QString("Bridgekeeper: the message is larger than %1 MiB and was not sent. Send less at once.")
                .arg(maxMessageBytes >> 20);
        return toClient_(Message::errorReply(salvageId(line.text), RpcError::InvalidRequest, text).json());
    }
    const auto json = parseWireJson(line.text);
    if (!json) {
        // A request that was written to its end gets its id back, or its client would wait for ever.
        const bool isRequest = line.text.endsWith('}') && line.text.contains(R"("method")");
        return toClient_(notSent(isRequest ? salvageId(line.text) : Json(), RpcError::Parse, json.error()));
    }
    const auto batch = splitBatch(*json);
    if (!batch)
        toClient_(notSent({}, RpcError::InvalidRequest, batch.error()));
    else if (!batch->empty())
        split(*batch);
    else if (const auto message = Message::from(*json))
        pass(*message);
    else
        toClient_(notAMessage(*json));
}

void Intake::toClient(const Message& message)
{
    if (batches_.empty() || !message.isResponse() || !settle(message.id(), message.json()))
        toClient_(message.json());
}

void Intake::split(const std::vector<Json>& elements)
{
    // The extra count keeps a prompt reply from ending the batch before all of it has been passed on.
    const auto batch = std::make_shared<Batch>(Batch{.awaited = 1});
    for (const Json& element : elements) {
        const auto message = Message::from(element);
        if (!message) {
            batch->replies.push_back(notAMessage(element));
            continue;
        }
        if (message->isRequest()) {
            ++batch->awaited;
            batches_.emplace(idKey(message->id()), batch);
        }
        pass(*message);
    }
    countDown(*batch);
}

void Intake::pass(const Message& message)
{
    inward_(message);
    if (message.isNotification() && message.method() == Method::Cancelled)
        settle(message.param("requestId"), {});
}

bool Intake::settle(const Json& id, const Json& reply)
{
    const auto member = batches_.extract(idKey(id));
    if (!member)
        return false;
    if (reply)
        member.mapped()->replies.push_back(reply);
    countDown(*member.mapped());
    return true;
}

void Intake::countDown(Batch& batch)
{
    if (--batch.awaited == 0 && !batch.replies.empty())
        toClient_(Json::array(batch.replies));
}

} // namespace bk
