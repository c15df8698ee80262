// Tells when the machine has woken from sleep or its network addresses have changed, without polling.
#pragma once

#include "platform/Descriptor.h"
#include "platform/Time.h"

#include <QSocketNotifier>

namespace bk {

class SystemEvents : public QObject {
    Q_OBJECT
public:
    /// Lives as long as the application object.
    static SystemEvents& instance();

signals:
    void woke();
    void networkChanged();

private:
    explicit SystemEvents(QObject* parent);
    void onClockJump();

    Descriptor clock_;
    Descriptor addresses_;
    QSocketNotifier clockNotifier_{QSocketNotifier::Read};
    QSocketNotifier addressNotifier_{QSocketNotifier::Read};
    Duration slept_;
};

} // namespace bk
