#include "transport/downstream/ConnectDownstream.h"

namespace bk {

using workerLink::ControlLine;

void ConnectDownstream::open(Listener& listener)
{
    LineDownstream::open(listener);
    workerLink::greet(lines());
}

void ConnectDownstream::close(std::function<void()> done)
{
    workerLink::send(lines(), {ControlLine::Kind::Goodbye});
    LineDownstream::close(std::move(done));
}

void ConnectDownstream::takeLine(const Line& line)
{
    const auto control = workerLink::controlLineIn(line);
    isGreeted_ = isGreeted_ || (control && control->kind == ControlLine::Kind::Hello);
    if (!isGreeted_) {
        listener().disconnected();
    } else if (!control) {
        LineDownstream::takeLine(line);
        next_ = {};
    } else if (control->kind == ControlLine::Kind::Waited) {
        next_.waited = Duration(control->value.bytes().toUInt());
    } else if (control->kind == ControlLine::Kind::Background) {
        next_.isBackground = true;
    } else if (control->kind == ControlLine::Kind::Leaving) {
        listener().leaving();
    }
}

void ConnectDownstream::takeRequest(Request request)
{
    request.receivedAt -= next_.waited;
    request.isBackground = next_.isBackground;
    request.onHeld = [this, id = request.message.id().detached()](bool isHeld) {
        if (!isClosed())
            workerLink::send(lines(), {isHeld ? ControlLine::Kind::Held : ControlLine::Kind::Released, id});
    };
    LineDownstream::takeRequest(std::move(request));
}

} // namespace bk
