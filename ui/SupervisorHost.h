// Sees to it that there is a Supervisor to observe: another process's if one runs, otherwise one in this process.
#pragma once

#include "base/ipc/Observer.h"
#include "base/platform/Timer.h"

namespace bk {
class Supervisor;
}

namespace bk::ui {

class SupervisorHost : public QObject {
    Q_OBJECT
public:
    /// Starts from the event loop.
    explicit SupervisorHost(Observer& observer);
    ~SupervisorHost() override;

    bool isHosting() const { return supervisor_ != nullptr; }
    /// Ends the Supervisor, whichever process hosts it.
    void quit();
    /// Ends only a Supervisor of this process.
    void leave();

signals:
    /// No Supervisor can be started. The host keeps trying, and says each cause once.
    void failed(const QString& error);
    /// The program should now exit or, after an upgrade, replace itself.
    void finished(bool upgraded);

private:
    void attachOrHost();
    void followDetachment(bool deliberate);

    Observer& observer_;
    /// Which `bridgekeeper` was installed when this process began.
    QByteArray program_;
    std::unique_ptr<Supervisor> supervisor_;
    Timer nextTry_{[this] { attachOrHost(); }};
    QString lastError_;
};

} // namespace bk::ui
