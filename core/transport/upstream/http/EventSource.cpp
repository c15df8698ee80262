#include "transport/upstream/http/EventSource.h"

#include "base/platform/Bytes.h"

namespace bk {

std::vector<Event> EventSource::read(HttpTransfer& transfer)
{
    std::vector<Event> events;
    const QByteArray arrived = transfer.takeBody();
    std::string_view bytes = viewOf(arrived);
    while (auto event = parser_.next(bytes))
        events.push_back(std::move(*event));
    // Some servers end a stream without the last blank line. An event that was cut short is not JSON.
    if (transfer.isFinished() && transfer.error() == HttpTransfer::Error::None) {
        if (auto event = parser_.finish(); event && Json::parse(event->data))
            events.push_back(std::move(*event));
    }
    return events;
}

HttpRequest EventSource::reopening(const RemoteServer& server, Headers own)
{
    parser_.restart();
    own.push_back({"Accept", "text/event-stream"});
    // A proxy that compresses a stream holds its events back.
    own.push_back({"Accept-Encoding", "identity"});
    if (!parser_.lastEventId().isEmpty())
        own.push_back({"Last-Event-ID", parser_.lastEventId()});
    return server.request(HttpRequest::Verb::Get, own);
}

} // namespace bk
