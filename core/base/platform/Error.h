// What can keep a server from working, as a code, and what the user can do about each.
#pragma once

#include <QString>

#include <expected>

namespace bk {

enum class ErrorCode {
    None,
    // The settings or the program.
    Misconfigured,
    UnreadableEntry,
    MissingVariable,
    BadHeaderFile,
    MissingFolder,
    NotExecutable,
    CommandNotFound,
    // The way to the server.
    ConnectionRefused,
    HostNotFound,
    Unreachable,
    UntrustedCertificate,
    WrongCertificateName,
    WrongUrl,
    // The server's response.
    Overloaded,
    BadGateway,
    /// HTTP 404, which may mean a lost session or a wrong URL.
    NotFound,
    /// HTTP 400, or an error that mentions the session. Only a ping can tell whether the session is lost.
    SessionInDoubt,
    SessionLost,
    NeedsLogin,
    /// The credentials were refused, and a sign-in would not help.
    Unauthorized,
    HandshakeRefused,
    /// Any other status, or a body that is not the reply.
    Rejected,
    // No response.
    ConnectionCut,
    ProcessEnded,
    WorkerEnded,
    TimedOut,
    Stalled,
    /// Bridgekeeper itself closed the connection.
    Closed,
};

struct Error {
    ErrorCode code = ErrorCode::None;
    /// What happened, as a phrase that can follow a colon. It holds no secret.
    QString message;

    bool operator==(const Error&) const = default;
};

/// A Result whose error has a code.
template <class T>
using CodedResult = std::expected<T, Error>;

inline std::unexpected<Error> fail(ErrorCode code, QString message)
{
    return std::unexpected(Error{code, std::move(message)});
}

/// The command that helps. The window has a button for most.
enum class RemedyStep { None, Login, Set, Restart, RestartNow, Retry, Logs, Remove };

struct ErrorInfo {
    ErrorCode code;
    /// The name in `status --json`.
    const char* name;
    const char* advice;
    RemedyStep step;
    const char* flags = "";
};

const ErrorInfo& infoOf(ErrorCode code);
/// None for a name that a later release added.
ErrorCode errorCodeNamed(const QString& name);

} // namespace bk
