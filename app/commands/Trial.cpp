// `trial`: a relay to an entry that is not saved yet, for a Probe. Its stderr carries its health, as lines of JSON.
#include "app/commands/Commands.h"
#include "app/commands/Relaying.h"
#include "base/platform/Log.h"
#include "base/protocol/QtJson.h"
#include "manage/probe/Probe.h"
#include "transport/downstream/LineDownstream.h"

#include <iostream>

namespace bk::cli {
namespace {

constexpr Duration longestTrialRequest = 30s;
constexpr qsizetype longestTrialError = 2000;

void tellProbe(Health health)
{
    health.lastError = log::excerpt(health.lastError, longestTrialError);
    std::cerr << QJsonDocument(health.toJson()).toJson(QJsonDocument::Compact).toStdString() + '\n';
}

Result<Entry> takeTrialEntry()
{
    const QJsonDocument json = qtDocument(qgetenv(Probe::trialVariable));
    // The server would otherwise inherit it.
    qunsetenv(Probe::trialVariable);
    return Entry::fromJson(json.object());
}

Exit runTrial(const Arguments& /*arguments*/)
{
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString&) {});
    const auto made = takeTrialEntry()
                          .transform_error([](const QString& why) { return Error{ErrorCode::Misconfigured, why}; })
                          .and_then(makeBackend);
    if (!made) {
        tellProbe({.state = State::Failed, .lastError = made.error().message, .errorCode = made.error().code});
        return Exit::Failed;
    }
    Backend& backend = **made;
    // A remembered handshake would answer for a server that is down, and paging adds a tool of its own.
    backend.policy.catalogue = nullptr;
    backend.policy.maxResultBytes = 0;
    if (backend.policy.requestTimeout == 0ms)
        backend.policy.requestTimeout = longestTrialRequest;

    const auto relay = backend.relayFor(std::make_unique<LineDownstream>(Stream::standard()));
    QObject::connect(relay.get(), &Relay::healthChanged, [&relay] { tellProbe(relay->session().health()); });
    return runRelay(*relay, &backend);
}

} // namespace

Command trialCommand()
{
    return {"trial", "", {}, runTrial};
}

} // namespace bk::cli
