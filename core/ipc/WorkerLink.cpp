#include "ipc/WorkerLink.h"

#include "platform/EnumNames.h"

namespace bk::workerLink {
namespace {

constexpr auto remarkNames = namesFor<Remark::Kind>("", "hello", "waited", "hurry", "held", "released", "goodbye");

} // namespace

void send(LineStream& stream, const Remark& remark)
{
    stream.write('!' + Json::object({{remarkNames.of(remark.kind), remark.value}}).bytes());
}

void greet(LineStream& stream)
{
    send(stream, {Remark::Kind::Hello, Json::number(protocolVersion)});
}

std::optional<Remark> remarkIn(const Line& line)
{
    if (!line.text.startsWith('!'))
        return {};
    for (const auto& [key, value] : Json::parse(line.text.sliced(1)).value_or(Json()).members()) {
        if (const auto kind = remarkNames.find(key))
            return Remark{*kind, value};
    }
    return Remark();
}

} // namespace bk::workerLink
