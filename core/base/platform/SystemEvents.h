// Tells when the machine has woken from sleep or its network addresses have changed, without polling.
#pragma once

#include <QObject>

namespace bk {

class SystemEvents : public QObject {
    Q_OBJECT
public:
    /// Lives as long as the application object.
    static SystemEvents& instance();

signals:
    void woke();
    void networkChanged();

protected:
    SystemEvents() = default;
};

} // namespace bk
