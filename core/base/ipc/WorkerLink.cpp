#include "base/ipc/WorkerLink.h"

#include "base/platform/EnumNames.h"

namespace bk::workerLink {
namespace {

constexpr auto kindNames =
    namesFor<ControlLine::Kind>("", "hello", "waited", "hurry", "held", "released", "goodbye", "background");

} // namespace

void send(LineStream& stream, const ControlLine& line)
{
    stream.write('!' + Json::object({{kindNames.of(line.kind), line.value}}).bytes());
}

void greet(LineStream& stream)
{
    send(stream, {ControlLine::Kind::Hello, Json::number(protocolVersion)});
}

std::optional<ControlLine> controlLineIn(const Line& line)
{
    if (!line.text.startsWith('!'))
        return {};
    for (const auto& [key, value] : Json::parse(line.text.sliced(1)).value_or(Json()).members()) {
        if (const auto kind = kindNames.find(key))
            return ControlLine{*kind, value};
    }
    return ControlLine();
}

} // namespace bk::workerLink
