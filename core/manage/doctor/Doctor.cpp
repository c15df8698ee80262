#include "manage/doctor/Doctor.h"

#include "base/platform/LoginShell.h"
#include "base/platform/Paths.h"
#include "base/settings/Sharing.h"
#include "base/settings/Variables.h"
#include "manage/doctor/ClientCheckup.h"
#include "manage/doctor/Remedy.h"
#include "transport/oauth/TokenStore.h"

namespace bk {
namespace {

constexpr Duration trialTime = 8s;

Health failedWith(const Error& error)
{
    return {.state = State::Failed, .lastError = error.message, .errorCode = error.code};
}

void note(Checkup& checkup, const QString& entry, const Health& health)
{
    const QString problem = health.lastError.isEmpty() ? nameOf(health.state) : health.lastError;
    checkup.findings.push_back({problem, remedyFor({{health}, entry}).text()});
}

Checkup examineTokenStore()
{
    using auth::TokenStore;
    const auto place = TokenStore::place();
    if (!place)
        return {"Tokens", {}, {{place.error(), "No sign-in can be saved until then."}}};
    switch (*place) {
    case TokenStore::Place::Undecided: return {"Tokens", "none yet; they go to the system keychain if there is one"};
    case TokenStore::Place::Keychain: return {"Tokens", "in the system keychain"};
    case TokenStore::Place::Files: return {"Tokens", "in files that only you can read, in " + TokenStore::folder()};
    }
    Q_UNREACHABLE();
}

} // namespace

Doctor::Doctor(Status status)
    : status_(std::move(status)), deadline_([this] {
          for (Trial& trial : trials_)
              judge(trial, failedWith({ErrorCode::TimedOut, "no reply in " + formatDuration(trialTime)}));
      })
{
    askLoginEnvironment(this, [this](const QProcessEnvironment& login) { examine(login); });
}

void Doctor::examine(const QProcessEnvironment& login)
{
    const auto settings = loadSettings();
    Checkup& file = checkups_.emplace_back(Checkup{"Settings", paths::settingsFile()});
    if (!settings)
        file.findings.push_back({settings.error(), "Edit the file; running processes keep their last good settings."});
    else if (settings->paused)
        file.findings.push_back({"everything is paused", "Go on: `bridgekeeper resume`"});
    for (const UnreadableEntry& entry : settings.value_or(Settings()).unreadable)
        file.findings.push_back({entry.error, infoOf(ErrorCode::UnreadableEntry).advice});
    checkups_.push_back(examineTokenStore());
    for (const Entry& entry : settings ? settings->entries : std::vector<Entry>())
        examineEntry(entry, login);
    std::ranges::move(examineClients(settings ? &*settings : nullptr, login), std::back_inserter(checkups_));
    deadline_.startIn(trialTime);
    countDown();
}

void Doctor::examineEntry(const Entry& entry, const QProcessEnvironment& login)
{
    entry.hideSecrets();
    Checkup& checkup = checkups_.emplace_back(Checkup{"Entry " + entry.label(), "switched off, so not checked"});
    for (const QString& option : entry.unknownOptions.keys())
        checkup.findings.push_back(
            {QString("this release has no option '%1'").arg(option), "Mend it in " + paths::settingsFile()});
    if (!checkSharing(entry)) {
        checkup.findings.push_back({"it is not shared, since it depends on its client's folder",
                                    "Give it --cwd, or --unset shared, with `bridgekeeper set`."});
    }
    if (!entry.enabled)
        return;

    // The processes that run it know best, since they have the environment that counts.
    const EntryStatus* live = status_.find(entry.name);
    const State state = live == nullptr ? State::Idle : live->health.state;
    if (isTrouble(state) && (!entry.hasWorker() || !entry.options.launch.isEmpty() || state != State::Reconnecting))
        return note(checkup, entry.name, live->health);
    if (entry.kind() != Kind::Local && !entry.options.launch.isEmpty()) {
        checkup.verdict = state == State::Connected ? "answers" : "not checked, since only a Supervisor launches it";
        return;
    }
    if (entry.kind() != Kind::Local)
        return tryOut(checkup, entry);

    checkup.verdict = "its program is there";
    ChildProcess::Recipe recipe{entry.command, environmentFor(entry.options), entry.options.folder};
    recipe.addPathOf(login);
    const QStringList relative = entry.options.folder.isEmpty() ? relativePathsIn(entry.command) : QStringList();
    if (!relative.isEmpty()) {
        checkup.findings.push_back(
            {QString("%1 is a relative path, and clients start in any folder").arg(relative.first()),
             "Name its folder: " + commandFor("set", entry.name, "--cwd DIR")});
    } else if (const auto program = recipe.findProgram(); !program) {
        note(checkup, entry.name, failedWith(program.error()));
    }
}

void Doctor::tryOut(Checkup& checkup, const Entry& entry)
{
    auto backend = makeBackend(entry);
    if (!backend)
        return note(checkup, entry.name, failedWith(backend.error()));
    checkup.verdict = "answers";
    ++awaited_;
    Trial& trial = trials_.emplace_back(Trial{checkup, entry.name, std::move(*backend)});
    trial.relay = trial.backend->watchingRelay();
    Relay& relay = *trial.relay;
    connect(&relay, &Relay::healthChanged, this, [this, &trial, &relay] {
        if (const Health& health = relay.session().health();
            health.state != State::Starting && health.state != State::Idle)
            judge(trial, health);
    });
    connect(&relay, &Relay::finished, this, &Doctor::countDown);
    relay.start();
}

void Doctor::judge(Trial& trial, const Health& health)
{
    if (std::exchange(trial.isJudged, true))
        return;
    if (health.state != State::Connected)
        note(trial.checkup, trial.entry, health);
    Relay* relay = trial.relay.get();
    QMetaObject::invokeMethod(relay, [relay] { relay->abort(); }, Qt::QueuedConnection);
}

void Doctor::countDown()
{
    if (--awaited_ == 0)
        emit finished();
}

} // namespace bk
