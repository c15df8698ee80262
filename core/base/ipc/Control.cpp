#include "base/ipc/Control.h"

#include "base/platform/EnumNames.h"
#include "base/platform/LocalSocket.h"
#include "base/platform/Paths.h"
#include "base/protocol/QtJson.h"

namespace bk::control {
namespace {

constexpr auto roleNames = namesFor<Role>("observer", "worker", "client", "supervisor");
constexpr auto verbNames = namesFor<Verb>("reload", "retry", "restart", "follow", "poll", "quit");

struct Encoder {
    QJsonObject operator()(const Hello& hello) const
    {
        return {{"hello", roleNames.of(hello.role)},
                {"version", protocolVersion},
                {"entry", hello.entry},
                {"pid", hello.pid}};
    }
    QJsonObject operator()(const Order& order) const
    {
        return {{"order", verbNames.of(order.verb)}, {"entry", order.entry}, {"now", order.isImmediate}};
    }
    QJsonObject operator()(const Done& done) const { return {{"done", done.error}}; }
    QJsonObject operator()(const Assignment& assignment) const
    {
        return {{"assignment", assignment.entry ? assignment.entry->toJson() : QJsonValue()}};
    }
    QJsonObject operator()(const Report& report) const
    {
        return {{"report", report.toJson()}, {"inFlight", report.hasCallsInFlight}};
    }
    QJsonObject operator()(const Status& status) const { return {{"status", status.toJson()}}; }
    QJsonObject operator()(const Activity& activity) const { return {{"activity", activity.toJson()}}; }
};

std::optional<Packet> decode(const QJsonObject& json)
{
    if (const auto role = roleNames.find(json["hello"].toString()); role && json["version"].toInt() >= 1)
        return Hello{*role, json["entry"].toString(), json["pid"].toInteger()};
    if (const auto verb = verbNames.find(json["order"].toString()))
        return Order{*verb, json["entry"].toString(), json["now"].toBool()};
    if (json["done"].isString())
        return Done{json["done"].toString()};
    if (json["report"].isObject()) {
        Report report = Report::fromJson(json["report"].toObject());
        report.hasCallsInFlight = json["inFlight"].toBool();
        return report;
    }
    if (json["status"].isObject())
        return Status::fromJson(json["status"].toObject());
    if (json["activity"].isObject())
        return Activity::fromJson(json["activity"].toObject());
    if (json["assignment"].isNull())
        return Assignment();
    if (const auto entry = Entry::fromJson(json["assignment"].toObject()))
        return Assignment{*entry};
    return {};
}

} // namespace

Channel::Channel(std::unique_ptr<Stream> stream, const Hello& hello) : lines_(std::move(stream))
{
    connect(&lines_, &LineStream::lineReceived, this, [this](const Line& line) {
        const auto packet = decode(qtDocument(line.text).object());
        if (!packet)
            return;
        if (const auto* order = std::get_if<Order>(&*packet); order != nullptr && order->verb == Verb::Quit)
            hasHeardQuit_ = true;
        emit received(*packet);
    });
    connect(&lines_, &LineStream::ended, this, [this] { emit closed(hasHeardQuit_); });
    send(hello);
}

std::unique_ptr<Channel> Channel::toSupervisor(const Hello& hello)
{
    auto stream = connectLocal(paths::controlSocket());
    return stream ? std::make_unique<Channel>(std::move(*stream), hello) : nullptr;
}

void Channel::send(const Packet& packet)
{
    lines_.write(QJsonDocument(std::visit(Encoder(), packet)).toJson(QJsonDocument::Compact));
}

} // namespace bk::control
