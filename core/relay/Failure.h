// What an upstream knows about a message that got no reply, or about a connection that failed.
#pragma once

#include "base/platform/Error.h"
#include "base/platform/Time.h"
#include "base/protocol/Message.h"

namespace bk {

enum class Delivery {
    /// The server has not read the message.
    NotSent,
    /// The response proves that it has not run.
    Refused,
    MaybeRan,
};

struct Failure {
    Delivery delivery = Delivery::MaybeRan;
    ErrorCode code = ErrorCode::Rejected;
    /// What happened, as a phrase that can follow a colon. It holds no secret.
    QString detail;
    /// The HTTP status; 0 when there was none.
    int status = 0;
    Duration retryAfter{};
    /// The JSON-RPC error that the server sent with it.
    std::optional<Message> reply;
    /// Its WWW-Authenticate header.
    QByteArray challenge;
    /// No retry can help until the user changes something.
    bool isPermanent = false;

    static Failure notSent(ErrorCode code, QString detail) { return {Delivery::NotSent, code, std::move(detail)}; }
    static Failure refused(ErrorCode code, QString detail) { return {Delivery::Refused, code, std::move(detail)}; }
    static Failure maybeRan(ErrorCode code, QString detail) { return {Delivery::MaybeRan, code, std::move(detail)}; }
    static Failure permanent(const Error& error)
    {
        return {.delivery = Delivery::NotSent, .code = error.code, .detail = error.message, .isPermanent = true};
    }

    Error error() const { return {code, detail}; }
    bool mayHaveRun() const { return delivery == Delivery::MaybeRan; }
    /// Whether the server could not be reached, and may be later.
    bool isOutage() const { return delivery == Delivery::NotSent && !isPermanent; }
    bool isCrash() const { return mayHaveRun() && (code == ErrorCode::ProcessEnded || code == ErrorCode::WorkerEnded); }
    /// Whether the reply was lost on its way, or a proxy gave up waiting for it.
    bool isCutOff() const { return code == ErrorCode::ConnectionCut || code == ErrorCode::BadGateway; }
    /// Whether the server answered, with something that concerns this message alone.
    bool isRejection() const
    {
        return delivery != Delivery::NotSent && (code == ErrorCode::Rejected || code == ErrorCode::WrongUrl);
    }
    /// Whether TLS failed in a way that waiting does not cure.
    bool isTlsFault() const
    {
        return delivery == Delivery::NotSent
               && (code == ErrorCode::UntrustedCertificate || code == ErrorCode::WrongCertificateName
                   || code == ErrorCode::WrongUrl);
    }
    /// Whether it got HTTP 401, which is also how some servers report a lost session.
    bool isUnauthenticated() const { return delivery == Delivery::Refused && status == 401; }
    bool saysSessionIsLost() const { return code == ErrorCode::SessionLost || code == ErrorCode::NotFound; }
    bool concernsSession() const { return saysSessionIsLost() || code == ErrorCode::SessionInDoubt; }
};

/// A request's reply, an empty message once any other has been delivered, or why there is neither.
using Outcome = std::expected<Message, Failure>;

} // namespace bk
