// Follows the Supervisor's status and gives it orders: all that the CLI and the tray know of it.
#pragma once

#include "base/ipc/Control.h"

#include <deque>

namespace bk {

class Observer : public QObject {
    Q_OBJECT
public:
    /// Returns whether a Supervisor listens. Its status follows from the event loop.
    bool attach();
    bool isAttached() const { return channel_ != nullptr; }
    const Status& status() const { return status_; }

    /// `completion` runs once the Supervisor has acted, and at once, with an error, when there is none.
    void order(const control::Order& order, Completion<> completion = {});

    /// activityChanged() follows, also after a new attach(). An empty name follows nothing.
    void follow(const QString& entry);
    const Activity& activity() const { return activity_; }

signals:
    void activityChanged();
    void statusChanged();
    /// As control::Channel::closed().
    void detached(bool deliberate);

private:
    void receive(const control::Packet& packet);
    void detach(bool deliberate);
    void complete(const Result<>& result);

    std::unique_ptr<control::Channel> channel_;
    std::deque<Completion<>> completions_;
    Status status_;
    Activity activity_;
};

} // namespace bk
