// A client that sends and takes one message on each line, as one on stdio does.
#pragma once

#include "base/platform/Timer.h"
#include "base/protocol/LineStream.h"
#include "relay/Intake.h"

namespace bk {

class LineDownstream : public Downstream {
public:
    explicit LineDownstream(std::unique_ptr<Stream> stream);

    void open(Listener& listener) override;
    void send(const Message& message) override { write(message.json()); }
    void close(std::function<void()> done) override;

protected:
    virtual void takeLine(const Line& line) { intake_.read(line); }
    virtual void takeRequest(Request request) { listener_->requested(std::move(request)); }
    virtual void takeEnd() { listener_->inputEnded(); }

    Listener& listener() const { return *listener_; }
    bool isClosed() const { return isClosed_; }
    LineStream& lines() { return lines_; }

private:
    void write(const Json& line, const Json& part = {}, const Json& replacement = {});
    void finishOnceFlushed();

    LineStream lines_;
    Intake intake_;
    Listener* listener_ = nullptr;
    Timer flushTimer_;
    std::function<void()> flushed_;
    qint64 flushedBytes_ = -1;
    bool isClosed_ = false;
};

} // namespace bk
