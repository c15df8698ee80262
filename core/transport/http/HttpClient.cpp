#include "transport/http/HttpClient.h"

#include "transport/http/Curl.h"
#include "transport/http/HttpTransfer.h"

namespace bk {
namespace {

/// The socket number that stands for curl's timer.
constexpr auto noSocket = static_cast<qintptr>(CURL_SOCKET_TIMEOUT);

} // namespace

HttpClient::HttpClient()
    : timer_([this] {
          timerDue_ = never;
          run(noSocket, 0);
      })
{
    multi_ = curl().multi_init();
    const curl_socket_callback onSocket = [](CURL*, curl_socket_t socket, int events, void* self, void*) {
        static_cast<HttpClient*>(self)->watch(socket, events);
        return 0;
    };
    const curl_multi_timer_callback onTimer = [](CURLM*, long milliseconds, void* self) {
        static_cast<HttpClient*>(self)->curlDue_ =
            milliseconds < 0 ? never : systemClock().now() + Duration(milliseconds);
        return 0;
    };
    curl().multi_setopt(multi_, CURLMOPT_SOCKETFUNCTION, onSocket);
    curl().multi_setopt(multi_, CURLMOPT_SOCKETDATA, this);
    curl().multi_setopt(multi_, CURLMOPT_TIMERFUNCTION, onTimer);
    curl().multi_setopt(multi_, CURLMOPT_TIMERDATA, this);
    // By default the pool shrinks with the number of transfers, and each burst would have to connect again.
    constexpr long idleConnections = 128;
    curl().multi_setopt(multi_, CURLMOPT_MAXCONNECTS, idleConnections);
}

HttpClient::~HttpClient()
{
    std::ranges::for_each(spareHandles_, curl().easy_cleanup);
    curl().multi_cleanup(multi_);
}

void* HttpClient::takeHandle()
{
    if (spareHandles_.empty())
        return curl().easy_init();
    void* handle = spareHandles_.back();
    spareHandles_.pop_back();
    return handle;
}

void HttpClient::returnHandle(void* handle)
{
    constexpr size_t maxSpareHandles = 32;
    if (spareHandles_.size() >= maxSpareHandles)
        return curl().easy_cleanup(handle);
    curl().easy_reset(handle);
    spareHandles_.push_back(handle);
}

void HttpClient::add(void* handle)
{
    curl().multi_add_handle(multi_, handle);
    // Sends at once, where curl's timer would cost a turn of the event loop.
    drive(noSocket, 0);
    rearm();
}

void HttpClient::remove(void* handle)
{
    curl().multi_remove_handle(multi_, handle);
}

void HttpClient::markChanged(HttpTransfer* transfer)
{
    if (!std::exchange(transfer->isMarked_, true))
        changed_.push_back(transfer);
}

void HttpClient::forget(HttpTransfer* transfer)
{
    if (transfer->isMarked_)
        std::erase(changed_, transfer);
}

void HttpClient::watch(qintptr socket, int events)
{
    auto& watch = watches_[socket];
    if (!watch) {
        watch = std::make_unique<Watch>();
        watch->readable.setSocket(socket);
        watch->writable.setSocket(socket);
        QObject::connect(&watch->readable, &QSocketNotifier::activated,
                         [this, socket] { run(socket, CURL_CSELECT_IN); });
        QObject::connect(&watch->writable, &QSocketNotifier::activated,
                         [this, socket] { run(socket, CURL_CSELECT_OUT); });
    }
    watch->readable.setEnabled(events == CURL_POLL_IN || events == CURL_POLL_INOUT);
    watch->writable.setEnabled(events == CURL_POLL_OUT || events == CURL_POLL_INOUT);
}

void HttpClient::drive(qintptr socket, int events)
{
    // curl reports its timeout only when it changes, so an expired one is kept until curl has handled it.
    if (socket == noSocket && curlDue_ < systemClock().now())
        curlDue_ = never;
    int count = 0;
    curl().multi_socket_action(multi_, static_cast<curl_socket_t>(socket), events, &count);
    while (const CURLMsg* message = curl().multi_info_read(multi_, &count)) {
        HttpTransfer* transfer = nullptr;
        curl().easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
        transfer->finish(message->data.result);
    }
}

void HttpClient::run(qintptr socket, int events)
{
    drive(socket, events);
    while (!changed_.empty()) {
        HttpTransfer* transfer = changed_.front();
        changed_.pop_front();
        transfer->isMarked_ = false;
        transfer->notify();
    }
    rearm();
}

/// Only ever brings the timer forward. A needless wake-up is cheaper than resetting it for every call.
void HttpClient::rearm()
{
    const Instant due = changed_.empty() ? curlDue_ : Instant();
    if (due < timerDue_) {
        timerDue_ = due;
        timer_.startIn(due - systemClock().now());
    }
}

} // namespace bk
