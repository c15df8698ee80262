#include "base/protocol/EventParser.h"

#include "base/platform/Bytes.h"
#include "base/platform/Memory.h"

#include <algorithm>

namespace bk {

std::optional<Event> EventParser::next(std::string_view& bytes)
{
    // Looking for each kind of line end within a window keeps the work linear when one kind never comes.
    constexpr size_t window = 4096;
    while (!bytes.empty() && !oversize_) {
        if (std::exchange(afterCarriageReturn_, false) && bytes.front() == '\n') {
            bytes.remove_prefix(1);
            continue;
        }
        std::string_view part = bytes.substr(0, window);
        part = part.substr(0, part.find('\n'));
        part = part.substr(0, part.find('\r'));
        take(part);
        bytes.remove_prefix(part.size());
        if (oversize_ || bytes.empty() || part.size() == window)
            continue;
        afterCarriageReturn_ = bytes.front() == '\r';
        bytes.remove_prefix(1);
        if (!endLine())
            continue;
        lastEventId_ = id_;
        if (auto event = takeEvent())
            return event;
    }
    return {};
}

std::optional<Event> EventParser::finish()
{
    endLine();
    return takeEvent();
}

void EventParser::restart()
{
    EventParser fresh(limit_);
    fresh.id_ = fresh.lastEventId_ = lastEventId_;
    fresh.retry_ = retry_;
    *this = std::move(fresh);
}

void EventParser::take(std::string_view part)
{
    if (place_ == Place::Name) {
        const size_t colon = part.find(':');
        name_.append(part.substr(0, colon));
        part.remove_prefix(colon == std::string_view::npos ? part.size() : colon + 1);
        if (name_.startsWith(byteOrderMark) && std::exchange(atStart_, false))
            name_.remove(0, byteOrderMark.size());
        if (colon != std::string_view::npos) {
            place_ = Place::ValueStart;
            if (name_ == "data" && std::exchange(hasData_, true))
                event_.data += '\n';
        }
    }
    if (place_ == Place::ValueStart && !part.empty()) {
        place_ = Place::Value;
        part.remove_prefix(part.front() == ' ' ? 1 : 0);
    }
    // Data goes straight to its event, so that a large message is held once.
    QByteArray& value = name_ == "data" ? event_.data : value_;
    if (!part.empty())
        makeRoom(value, value.size() + std::ssize(part) + Json::padding);
    value.append(part);
    if (std::max(event_.data.size(), name_.size() + value_.size()) > limit_) {
        restart();
        oversize_ = true;
    }
}

/// Returns whether the line was blank, which ends an event.
bool EventParser::endLine()
{
    const bool blank = place_ == Place::Name && name_.isEmpty();
    // A name alone is a field with an empty value.
    if (place_ == Place::Name && !blank)
        take(":");
    atStart_ = false;
    const QByteArray name = std::exchange(name_, {});
    const QByteArray value = std::exchange(value_, {});
    place_ = Place::Name;
    if (name == "event") {
        event_.type = value;
    } else if (name == "id" && !value.contains('\0')) {
        id_ = value;
    } else if (name == "retry" && std::ranges::all_of(value, [](char c) { return c >= '0' && c <= '9'; })) {
        bool valid = false;
        if (const uint milliseconds = value.toUInt(&valid); valid)
            retry_ = Duration(milliseconds);
    }
    return blank;
}

/// Servers send an event with empty data only to set the id.
std::optional<Event> EventParser::takeEvent()
{
    hasData_ = false;
    Event event = std::exchange(event_, {});
    if (std::ranges::all_of(std::as_const(event.data), [](char c) { return c == '\n'; }))
        return {};
    return event;
}

} // namespace bk
