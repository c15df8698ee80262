// libcurl's multi interface on the Qt event loop. One client holds a process's connections.
#pragma once

#include "base/platform/Timer.h"

#include <QSocketNotifier>

#include <deque>
#include <memory>
#include <unordered_map>
#include <vector>

namespace bk {

class HttpTransfer;

/// Must outlive its transfers.
class HttpClient {
public:
    HttpClient();
    ~HttpClient();
    Q_DISABLE_COPY_MOVE(HttpClient)

    /// No connection that exists now is used again.
    void distrustConnections() { distrustedAt_ = systemClock().now(); }

private:
    friend class HttpTransfer;
    struct Watch {
        QSocketNotifier readable{QSocketNotifier::Read};
        QSocketNotifier writable{QSocketNotifier::Write};
    };

    void* takeHandle();
    void returnHandle(void* handle);
    void add(void* handle);
    void remove(void* handle);
    void markChanged(HttpTransfer* transfer);
    void forget(HttpTransfer* transfer);

    void watch(qintptr socket, int events);
    void drive(qintptr socket, int events);
    void run(qintptr socket, int events);
    void rearm();

    void* multi_;
    std::vector<void*> spareHandles_;
    std::unordered_map<qintptr, std::unique_ptr<Watch>> watches_;
    /// Transfers whose handlers have yet to run. They run outside curl's own callbacks.
    std::deque<HttpTransfer*> changed_;
    Instant curlDue_ = never;
    Instant timerDue_ = never;
    std::optional<Instant> distrustedAt_;
    Timer timer_;
};

} // namespace bk
