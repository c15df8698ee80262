#include "base/platform/Error.h"

#include <algorithm>
#include <array>

namespace bk {
namespace {

using enum ErrorCode;
using Step = RemedyStep;

constexpr const char* fixAndRetry = "Mend what the error names, then try again:";
constexpr const char* checkUrl = "Check the URL: an MCP endpoint usually ends in /mcp or /sse. Once it answers:";
constexpr const char* checkNetwork = "The server does not answer. Check your network and any VPN. Then:";

constexpr std::array table{
    ErrorInfo{None, "", fixAndRetry, Step::Retry},
    ErrorInfo{Misconfigured, "misconfigured", "Mend what the error names, then:", Step::Restart},
    ErrorInfo{UnreadableEntry, "unreadable-entry",
              "Upgrade Bridgekeeper if a newer release wrote it. Otherwise correct or delete it in that file.",
              Step::None},
    ErrorInfo{MissingVariable, "missing-variable", "Give the variable a value:", Step::Set, "--env NAME=VALUE"},
    ErrorInfo{BadHeaderFile, "bad-header-file", "Mend the header file, then:", Step::Restart},
    ErrorInfo{MissingFolder, "missing-folder", "Create the folder, or choose another:", Step::Set, "--cwd DIR"},
    ErrorInfo{NotExecutable, "not-executable", "Make the file executable with chmod +x, then try again:", Step::Retry},
    ErrorInfo{CommandNotFound, "command-not-found",
              "Install the command, or add the server again with its full path. Then try again:", Step::Retry},
    ErrorInfo{ConnectionRefused, "connection-refused",
              "Nothing listens there. Start the server, or have Bridgekeeper keep it alive:", Step::Set,
              "--launch COMMAND"},
    ErrorInfo{HostNotFound, "host-not-found", "Check the host's name, your network and any VPN. Then:", Step::Retry},
    ErrorInfo{Unreachable, "unreachable", checkNetwork, Step::Retry},
    ErrorInfo{UntrustedCertificate, "untrusted-certificate",
              "If you trust its certificate authority, name that:", Step::Set, "--ca-file FILE"},
    ErrorInfo{WrongCertificateName, "wrong-certificate-name",
              "Its certificate is for another name. Use that name in the URL, after:", Step::Remove},
    ErrorInfo{WrongUrl, "wrong-url", checkUrl, Step::Retry},
    ErrorInfo{Overloaded, "overloaded",
              "The server is turning calls away. They wait, and go out once it has recovered.", Step::None},
    ErrorInfo{BadGateway, "bad-gateway",
              "A proxy answers, but the server behind it does not. Once that is back:", Step::Retry},
    ErrorInfo{NotFound, "not-found", checkUrl, Step::Retry},
    ErrorInfo{SessionInDoubt, "session-in-doubt", fixAndRetry, Step::Retry},
    ErrorInfo{SessionLost, "session-lost", fixAndRetry, Step::Retry},
    ErrorInfo{NeedsLogin, "needs-login", "Sign in:", Step::Login},
    ErrorInfo{Unauthorized, "unauthorized", "The server refuses its credentials. Give it a current token:", Step::Set,
              "--header 'Authorization: Bearer TOKEN'"},
    ErrorInfo{HandshakeRefused, "handshake-refused",
              "The server answers, but does not accept the client's handshake. Its log may say why:", Step::Logs},
    ErrorInfo{Rejected, "rejected", fixAndRetry, Step::Retry},
    ErrorInfo{ConnectionCut, "connection-cut", checkNetwork, Step::Retry},
    ErrorInfo{ProcessEnded, "process-ended", "The server's program keeps ending. Its output says why:", Step::Logs},
    ErrorInfo{WorkerEnded, "worker-ended", "Bridgekeeper's own worker ended. Its log may say why:", Step::Logs},
    ErrorInfo{TimedOut, "timed-out", checkNetwork, Step::Retry},
    ErrorInfo{Stalled, "stalled",
              "It may only be busy. If it is stuck, end its calls and restart it:", Step::RestartNow, "--now"},
    ErrorInfo{Closed, "closed", fixAndRetry, Step::Retry},
};

} // namespace

const ErrorInfo& infoOf(ErrorCode code)
{
    return *std::ranges::find(table, code, &ErrorInfo::code);
}

ErrorCode errorCodeNamed(const QString& name)
{
    const auto* found = std::ranges::find(table, name, &ErrorInfo::name);
    return found == table.end() ? None : found->code;
}

} // namespace bk
