// A worker's end of its socket to one `connect`: lines of messages, and the control lines of WorkerLink.h.
#pragma once

#include "base/ipc/WorkerLink.h"
#include "transport/downstream/LineDownstream.h"

namespace bk {

class ConnectDownstream final : public LineDownstream {
public:
    using LineDownstream::LineDownstream;

    void open(Listener& listener) override;
    void close(std::function<void()> done) override;

private:
    /// What `connect` has said about its next line.
    struct NextLine {
        Duration waited{};
        bool isBackground = false;
    };

    void takeLine(const Line& line) override;
    void takeRequest(Request request) override;
    /// A `connect` that closes its end has left.
    void takeEnd() override { listener().disconnected(); }

    NextLine next_;
    bool isGreeted_ = false;
};

} // namespace bk
