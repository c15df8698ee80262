#include "manage/doctor/Remedy.h"

#include "base/settings/CommandLine.h"

#include <array>

namespace bk {
namespace {

using Step = Remedy::Step;

QString commandLine(const char* verb, const QString& entry, const QString& flags)
{
    return (joinCommandLine({"bridgekeeper", verb, entry}) + ' ' + flags).trimmed();
}

const char* verbOf(Step step)
{
    switch (step) {
    case Step::None: break;
    case Step::Login: return "login";
    case Step::Set: return "set";
    case Step::Restart:
    case Step::RestartNow: return "restart";
    case Step::Retry: return "retry";
    case Step::Logs: return "logs";
    case Step::Remove: return "remove";
    }
    Q_UNREACHABLE();
}

} // namespace

QString Remedy::text() const
{
    return command.isEmpty() ? advice : advice + " `" + command + '`';
}

Remedy remedyFor(const EntryStatus& entry)
{
    const Health& health = entry.health;
    ErrorCode code = health.errorCode;
    if (health.state == State::NeedsLogin || health.state == State::Overloaded)
        code = health.state == State::NeedsLogin ? ErrorCode::NeedsLogin : ErrorCode::Overloaded;
    else if (health.lastError.isEmpty())
        return {};
    const ErrorInfo& info = infoOf(code);
    return {info.advice, info.step,
            info.step == Step::None ? "" : commandLine(verbOf(info.step), entry.name, info.flags)};
}

QString commandFor(const char* verb, const QString& entry, const QString& flags)
{
    return '`' + commandLine(verb, entry, flags) + '`';
}

} // namespace bk
