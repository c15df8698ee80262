// Parses a text/event-stream body, as the HTML standard defines it, in whatever pieces it arrives.
#pragma once

#include "base/platform/Time.h"
#include "base/protocol/Message.h"

namespace bk {

struct Event {
    QByteArray type;
    QByteArray data;

    bool isMessage() const { return type.isEmpty() || type == "message"; }
};

class EventParser {
public:
    explicit EventParser(qsizetype limit = maxMessageBytes) : limit_(limit) {}

    /// Consumes `bytes` up to the end of the next event that has data. Nothing when they run out first.
    std::optional<Event> next(std::string_view& bytes);
    /// What a stream that ended without its last blank line still held.
    std::optional<Event> finish();
    /// Forgets a partial event, but not the last id or the retry time: for a stream that is opened again.
    void restart();

    /// An event has passed the limit, and nothing more is read.
    bool isOversize() const { return oversize_; }
    const QByteArray& lastEventId() const { return lastEventId_; }
    std::optional<Duration> retry() const { return retry_; }

private:
    enum class Place { Name, ValueStart, Value };

    void take(std::string_view part);
    bool endLine();
    std::optional<Event> takeEvent();

    qsizetype limit_;
    Event event_;
    QByteArray name_;
    QByteArray value_;
    QByteArray id_;
    QByteArray lastEventId_;
    std::optional<Duration> retry_;
    Place place_ = Place::Name;
    bool atStart_ = true;
    bool hasData_ = false;
    bool afterCarriageReturn_ = false;
    bool oversize_ = false;
};

} // namespace bk
