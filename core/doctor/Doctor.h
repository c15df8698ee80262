// Checks every entry and every client's config, and says how to fix what it finds. It changes nothing, and starts
// no server: it shakes hands with each URL, and looks for each local server's program.
#pragma once

#include "ipc/Status.h"
#include "relay/Backend.h"
#include "settings/Settings.h"

#include <list>

namespace bk {

struct Finding {
    QString problem;
    QString fix;
};

struct Checkup {
    /// An entry, a client or the settings file.
    QString subject;
    /// What to say when there are no findings.
    QString verdict;
    std::vector<Finding> findings;
};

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
        std::unique_ptr<Upstream> upstream;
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

/// The relative paths among a command's words, which depend on the folder that a client happens to start in.
QStringList relativePathsIn(const QStringList& command);

/// `settings` is null when they cannot be read.
std::vector<Checkup> examineClients(const Settings* settings, const QProcessEnvironment& login);

} // namespace bk
