#include "doctor/Remedy.h"

#include "settings/CommandLine.h"

#include <QRegularExpression>

#include <array>

namespace bk {
namespace {

struct KnownError {
    /// An error may come from a process of another release, or from libcurl, so it is known by its words.
    const char* pattern;
    const char* advice;
    const char* verb;
    /// `%1` stands for what the pattern captured.
    const char* flags = "";
};

/// The first match counts. A server's own output may hold any words, so its process comes first.
constexpr std::array knownErrors{
    KnownError{"its worker process", "Bridgekeeper's own worker ended. Its log may say why:", "logs"},
    KnownError{"(?:its process|launched program) (?:exited|was ended)",
               "The server's program keeps ending. Its output says why:", "logs"},
    KnownError{R"(the variable (\w+) is not set)", "Give the variable a value:", "set", "--env %1=VALUE"},
    KnownError{"its folder .* does not exist", "Create the folder, or choose another:", "set", "--cwd DIR"},
    KnownError{"is not executable", "Make the file executable with chmod +x, then try again:", "retry"},
    KnownError{"the command .* (?:is not on PATH|does not exist)",
               "Install the command, or add the server again with its full path. Then try again:", "retry"},
    KnownError{"certificate problem|--ca-file", "If you trust its certificate authority, name that:", "set",
               "--ca-file FILE"},
    KnownError{"certificate", "Its certificate is for another name. Use that name in the URL, after:", "remove"},
    KnownError{"--header-file", "Mend the header file, then:", "restart"},
    KnownError{"HTTP 40[13]", "The server refuses its credentials. Give it a current token:", "set",
               "--header 'Authorization: Bearer TOKEN'"},
    KnownError{"HTTP 40[45]|not the reply|does not speak TLS|redirects",
               "Check the URL: an MCP endpoint usually ends in /mcp or /sse. Once it answers:", "retry"},
    KnownError{"HTTP 50[24]", "A proxy answers, but the server behind it does not. Once that is back:", "retry"},
    KnownError{"resolve (?:host|proxy)", "Check the host's name, your network and any VPN. Then:", "retry"},
    KnownError{"refused|No such file", "Nothing listens there. Start the server, or have Bridgekeeper keep it alive:",
               "set", "--launch COMMAND"},
    KnownError{"[Tt]ime(?:d )?out|no reply in",
               "The server does not answer. Check your network and any VPN. Then:", "retry"},
};

} // namespace

QString remedyFor(const EntryStatus& entry)
{
    const Health& health = entry.health;
    if (health.state == State::NeedsLogin)
        return "Sign in: " + commandFor("login", entry.name);
    if (health.state == State::Overloaded)
        return "The server is turning calls away. They wait, and go out once it has recovered.";
    if (health.lastError.isEmpty())
        return {};
    for (const KnownError& known : knownErrors) {
        if (const auto match = QRegularExpression(known.pattern).match(health.lastError); match.hasMatch())
            return known.advice
                   + (' ' + commandFor(known.verb, entry.name, QString(known.flags).replace("%1", match.captured(1))));
    }
    return "Mend what the error names, then try again: " + commandFor("retry", entry.name);
}

QString commandFor(const char* verb, const QString& entry, const QString& flags)
{
    return '`' + (joinCommandLine({"bridgekeeper", verb, entry}) + ' ' + flags).trimmed() + '`';
}

} // namespace bk
