#include "protocol/EventParser.h"

#include "platform/Memory.h"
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
        if (Event event = std::exchange(event_, {}); !event.data.isEmpty())
            return event;
    }
    return {};
}

std::optional<Event> EventParser::finish()
{
    endLine();
    if (oversize_ || event_.data.isEmpty())
        return {};
    return std::exchange(event_, {});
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
        if (colon != std::string_view::npos) {
            place_ = Place::ValueStart;
            if (name_.startsWith("\xEF\xBB\xBF"))
                name_.remove(0, 3);
            if (name_ == "data" && !event_.data.isEmpty())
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
    const QByteArray name = std::exchange(name_, {});
    const QByteArray value = std::exchange(value_, {});
    place_ = Place::Name;
    if (name == "event") {
        event_.type = value;
    } else if (name == "id" && !value.contains('\0')) {
        id_ = value;
    } else if (name == "retry") {
        bool valid = false;
        if (const uint milliseconds = value.toUInt(&valid); valid)
            retry_ = Duration(milliseconds);
    }
    return blank;
}

} // namespace bk
