#include "transport/adapter/Service.h"

#include "base/platform/Log.h"

namespace bk {

Json requestFor(Ticket ticket, const RpcCall& call)
{
    return Json::object({{"jsonrpc", R"("2.0")"_json},
                         {"id", idFor(ticket)},
                         {"method", Json::string(call.method)},
                         {"params", call.params}});
}

QString describeServiceError(const Json& error)
{
    const Json::Members members = error.members();
    const auto words = [](const Json& value) { return value.isString() ? value.toText() : QString(value.bytes()); };
    QString text = QString("error %1: %2").arg(words(members["code"]), words(members["message"]));
    if (const Json data = members["data"]; data && data.type() != Json::Type::Null)
        text += "\nData: " + words(data);
    return log::masked(text);
}

} // namespace bk
