// The input is what a peer of any release writes to the control socket.
#include "base/ipc/Control.h"
#include "tests/fuzz/Input.h"
#include "tests/fuzz/Targets.h"
#include "tests/fuzz/Wire.h"

namespace bk::fuzz {
namespace {

using control::Channel;
using control::Packet;

/// A retry time travels as what is left of it.
Report withoutTime(Report report)
{
    if (report.health.retryAt)
        report.health.retryAt = Instant();
    return report;
}

/// What has to survive of each kind of packet.
struct Substance {
    auto operator()(const control::Hello& hello) const { return std::tuple(hello.role, hello.entry, hello.pid); }
    auto operator()(const control::Order& order) const { return std::tuple(order.verb, order.entry); }
    auto operator()(const control::Done& done) const { return done.error; }
    auto operator()(const control::Assignment& assignment) const { return assignment.entry; }
    auto operator()(const Report& report) const { return withoutTime(report); }
    auto operator()(const Activity& activity) const { return activity; }
    auto operator()(Status status) const
    {
        for (Report& entry : status.entries)
            entry = withoutTime(entry);
        return status;
    }
};

bool isSamePacket(const Packet& left, const Packet& right)
{
    const auto isLikeRight = [&right]<class Kind>(const Kind& packet) {
        return std::holds_alternative<Kind>(right) && Substance()(packet) == Substance()(std::get<Kind>(right));
    };
    return std::visit(isLikeRight, left);
}

/// What the Supervisor and the tray do with packets.
void sumAndShow(const std::vector<Packet>& packets)
{
    Health health;
    Activity activity;
    for (const Packet& packet : packets) {
        if (const auto* report = std::get_if<Report>(&packet))
            health.add(report->health);
        if (const auto* newer = std::get_if<Activity>(&packet))
            activity.add(*newer);
        if (const auto* assignment = std::get_if<control::Assignment>(&packet); assignment && assignment->entry)
            REQUIRE(!assignment->entry->label().isEmpty());
        if (const auto* status = std::get_if<Status>(&packet)) {
            for (const EntryStatus& entry : status->entries)
                REQUIRE(!entry.summary(systemClock().now()).isEmpty() && entry.health.state <= status->worstState());
        }
    }
    REQUIRE(health.buffered >= 0 && health.dropped >= 0);
    REQUIRE(std::max(activity.calls.size(), activity.timeline.size()) <= Activity::maxKept);
}

} // namespace

void checkControlSocket(const QByteArray& input)
{
    auto streams = connectedStreams();
    Channel reader(std::move(streams.first), {});
    Channel peer(std::move(streams.second), {});
    std::vector<Packet> read;
    std::vector<Packet> echoed;
    bool hasEnded = false;
    QObject::connect(&reader, &Channel::received, [&](const Packet& packet) {
        read.push_back(packet);
        reader.send(packet);
    });
    QObject::connect(&reader, &Channel::closed, [&hasEnded] { hasEnded = true; });
    QObject::connect(&peer, &Channel::received, [&echoed](const Packet& packet) { echoed.push_back(packet); });

    const QByteArray text = expanded(input);
    peer.stream().writeLine(text, viewOf(text));
    // No line can spoil the next one.
    const control::Done last{"\n the end"};
    peer.send(last);
    runUntil([&] { return echoed.size() > read.size() && isSamePacket(echoed.back(), last); });

    // The first is the reader's own greeting.
    REQUIRE(!hasEnded && std::equal(read.begin(), read.end(), echoed.begin() + 1, echoed.end(), isSamePacket));
    sumAndShow(read);
}

} // namespace bk::fuzz
