// `restart` and `retry`: orders about one entry, which change no setting.
#include "app/commands/Commands.h"
#include "app/commands/Orders.h"
#include "base/settings/Settings.h"

namespace bk::cli {
namespace {

Exit orderEntry(const Arguments& arguments, control::Verb verb, const QString& success)
{
    const QString name = arguments.value("NAME");
    const auto given =
        loadEntry(name).and_then([&](const Entry&) { return giveOrder({verb, name, arguments.has(nowFlag.name)}); });
    if (!given)
        return refuse(given.error());
    print((*given ? success : "Nothing is running for \"%1\": it starts when a client needs it.").arg(name));
    return Exit::Done;
}

} // namespace

Command restartCommand()
{
    const auto run = [](const Arguments& arguments) {
        return orderEntry(arguments, control::Verb::Restart,
                          arguments.has(nowFlag.name) ? "Restarting \"%1\"."
                                                      : "Restarting \"%1\" once no call is in flight.");
    };
    return {"restart", "Restart an entry's worker or local server, once its calls are over", {entryName, nowFlag}, run};
}

Command retryCommand()
{
    const auto run = [](const Arguments& arguments) {
        return orderEntry(arguments, control::Verb::Retry, "Retrying \"%1\".");
    };
    return {"retry", "Try an entry's server now, without waiting for the backoff", {entryName}, run};
}

} // namespace bk::cli
