#include "manage/doctor/Remedy.h"

#include "base/settings/CommandLine.h"

#include <QRegularExpression>

#include <array>

namespace bk {
namespace {

using Step = Remedy::Step;

struct KnownError {
    /// An error may come from a process of another release, or from libcurl, so it is known by its words.
    const char* pattern;
    const char* advice;
    Step step;
    /// `%1` stands for what the pattern captured.
    const char* flags = "";
};

/// The first match counts. A server's own output may hold any words, so its process comes first.
constexpr std::array knownErrors{
    KnownError{"its worker process", "Bridgekeeper's own worker ended. Its log may say why:", Step::Logs},
    KnownError{"(?:its process|launched program) (?:exited|was ended)",
               "The server's program keeps ending. Its output says why:", Step::Logs},
    KnownError{R"(the variable (\w+) is not set)", "Give the variable a value:", Step::Set, "--env %1=VALUE"},
    KnownError{"its folder .* does not exist", "Create the folder, or choose another:", Step::Set, "--cwd DIR"},
    KnownError{"is not executable", "Make the file executable with chmod +x, then try again:", Step::Retry},
    KnownError{"the command .* (?:is not on PATH|does not exist)",
               "Install the command, or add the server again with its full path. Then try again:", Step::Retry},
    KnownError{"certificate problem|--ca-file", "If you trust its certificate authority, name that:", Step::Set,
               "--ca-file FILE"},
    KnownError{"certificate", "Its certificate is for another name. Use that name in the URL, after:", Step::Remove},
    KnownError{"--header-file", "Mend the header file, then:", Step::Restart},
    KnownError{"HTTP 40[13]", "The server refuses its credentials. Give it a current token:", Step::Set,
               "--header 'Authorization: Bearer TOKEN'"},
    KnownError{"HTTP 40[45]|not the reply|does not speak TLS|redirects",
               "Check the URL: an MCP endpoint usually ends in /mcp or /sse. Once it answers:", Step::Retry},
    KnownError{"HTTP 50[24]", "A proxy answers, but the server behind it does not. Once that is back:", Step::Retry},
    KnownError{"resolve (?:host|proxy)", "Check the host's name, your network and any VPN. Then:", Step::Retry},
    KnownError{"refused|No such file", "Nothing listens there. Start the server, or have Bridgekeeper keep it alive:",
               Step::Set, "--launch COMMAND"},
    KnownError{"[Tt]ime(?:d )?out|no reply in",
               "The server does not answer. Check your network and any VPN. Then:", Step::Retry},
};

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
    case Step::Restart: return "restart";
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
    const auto remedy = [&entry](const char* advice, Step step, const QString& flags = {}) {
        return Remedy{advice, step, commandLine(verbOf(step), entry.name, flags)};
    };
    const Health& health = entry.health;
    if (health.state == State::NeedsLogin)
        return remedy("Sign in:", Step::Login);
    if (health.state == State::Overloaded)
        return {"The server is turning calls away. They wait, and go out once it has recovered."};
    if (health.lastError.isEmpty())
        return {};
    for (const KnownError& known : knownErrors) {
        if (const auto match = QRegularExpression(known.pattern).match(health.lastError); match.hasMatch())
            return remedy(known.advice, known.step, QString(known.flags).replace("%1", match.captured(1)));
    }
    return remedy("Mend what the error names, then try again:", Step::Retry);
}

QString commandFor(const char* verb, const QString& entry, const QString& flags)
{
    return '`' + commandLine(verb, entry, flags) + '`';
}

} // namespace bk
