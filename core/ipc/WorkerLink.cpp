#include "ipc/WorkerLink.h"

namespace bk::workerLink {
namespace {

constexpr std::array remarkNames{"", "hello", "waited", "hurry", "held", "released", "goodbye"};

} // namespace

void send(LineStream& stream, const Remark& remark)
{
    stream.write('!' + Json::object({{remarkNames.at(static_cast<size_t>(remark.kind)), remark.value}}).bytes());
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
        if (const auto* name = std::ranges::find(remarkNames, key); name != remarkNames.end())
            return Remark{static_cast<Remark::Kind>(name - remarkNames.begin()), value};
    }
    return Remark();
}

} // namespace bk::workerLink
