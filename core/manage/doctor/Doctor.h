// Checks every entry and every client's config, and says how to fix what it finds. It changes nothing, and starts
// no server: it asks each URL without opening a session, and looks for each local server's program.
#pragma once

#include "base/ipc/Status.h"
#include "base/settings/Settings.h"
#include "manage/doctor/Checkup.h"
#include "manage/worker/Backend.h"

#include <list>

namespace bk {

class Doctor : public QObject {
    Q_OBJECT
public:
    /// `status` is the Supervisor's, or empty. Emits finished() from the event loop.
    explicit Doctor(Status status);

    const std::list<Checkup>& checkups() const { return checkups_; }

signals:
    void finished();

private:
    struct Trial {
        Checkup& checkup;
        QString entry;
        std::unique_ptr<Backend> backend;
        std::unique_ptr<Relay> relay;
        bool isJudged = false;
    };

    void examine(const QProcessEnvironment& login);
    void examineEntry(const Entry& entry, const QProcessEnvironment& login);
    void tryOut(Checkup& checkup, const Entry& entry);
    void judge(Trial& trial, const Health& health);
    void countDown();

    Status status_;
    std::list<Checkup> checkups_;
    std::list<Trial> trials_;
    Timer deadline_;
    int awaited_ = 1;
};

} // namespace bk
