#include "protocol/Revision.h"

#include "platform/Program.h"

namespace bk::revision {

Json negotiate(const Json& requested)
{
    const bool known = std::ranges::find(withHandshake, requested.toString()) != withHandshake.end();
    return known ? requested : Json::string(withHandshake.back());
}

bool asksForInput(const Json::Members& result)
{
    return result["resultType"].toString() == "input_required";
}

Message ownHandshake()
{
    const Json client =
        Json::object({{"name", R"("bridgekeeper")"_json}, {"version", Json::string(program::version())}});
    return Message::request("0"_json, Method::Initialize,
                            Json::object({{"protocolVersion", Json::string(withHandshake.back())},
                                          {"capabilities", "{}"_json},
                                          {"clientInfo", client}}));
}

} // namespace bk::revision
