// `supervise`: runs the Supervisor in this process.
#include "app/commands/Commands.h"
#include "app/commands/Orders.h"
#include "base/platform/Log.h"
#include "base/platform/Paths.h"
#include "base/platform/Program.h"
#include "manage/supervisor/Supervisor.h"

namespace bk::cli {
namespace {

constexpr Duration takeOverTimeout = 15s;

/// A client may start another Supervisor in the moment after one has ended, so each that is found is told to quit.
Result<std::unique_ptr<Supervisor>> takeOver(Supervisor::Environment environment, Supervisor::Lifetime lifetime)
{
    Result<std::unique_ptr<Supervisor>> started;
    Observer observer;
    const auto hasStartedOrFoundOne = [&] {
        started = Supervisor::start(environment, lifetime);
        return !started || *started || observer.attach();
    };
    while (waitUntil(hasStartedOrFoundOne, takeOverTimeout) && started && !*started) {
        const auto ended = awaitStatus(observer).and_then(
            [&] { return quitSupervisor(observer, false, [&observer] { return !observer.isAttached(); }); });
        if (!ended)
            return fail(ended.error());
    }
    return started;
}

Exit runSupervise(const Arguments& arguments)
{
    const auto environment =
        arguments.has("--login-environment") ? Supervisor::Environment::Login : Supervisor::Environment::Own;
    const auto lifetime =
        arguments.has("--on-demand") ? Supervisor::Lifetime::OnDemand : Supervisor::Lifetime::UntilQuit;
    const auto started =
        arguments.has("--take-over") ? takeOver(environment, lifetime) : Supervisor::start(environment, lifetime);
    if (!started)
        return refuse(started.error());
    if (!*started)
        return refuse("a Supervisor is running already; end it with `bridgekeeper quit`");
    log::toFile(paths::supervisorLogFile());
    Supervisor& supervisor = **started;
    QObject::connect(&supervisor, &Supervisor::finished, [lifetime](bool upgraded) {
        QStringList command{program::path(), "supervise"};
        if (lifetime == Supervisor::Lifetime::OnDemand)
            command += "--on-demand";
        leave(upgraded ? refuse(program::replaceWith(command)) : Exit::Done);
    });
    program::onTermination([&supervisor] { supervisor.quit(); });
    return runEventLoop();
}

} // namespace

Command superviseCommand()
{
    return {
        "supervise",
        "Run the Supervisor in the foreground, with no tray",
        {{"--login-environment", "Give workers the login shell's environment", Parameter::Takes::Nothing},
         {"--on-demand", "End a minute after the last client, as when a client starts it", Parameter::Takes::Nothing},
         {"--take-over", "End a Supervisor that runs already, and take its place", Parameter::Takes::Nothing}},
        runSupervise};
}

} // namespace bk::cli
