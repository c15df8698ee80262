#include "app/commands/Commands.h"
#include "app/commands/Orders.h"
#include "base/platform/Log.h"
#include "base/platform/Paths.h"
#include "base/platform/Program.h"
#include "manage/supervisor/Supervisor.h"

namespace bk::cli {
namespace {

constexpr Duration takeOverPatience = 15s;

/// A client may start another Supervisor in the moment after one has ended, so each that is found is told to quit.
Result<std::unique_ptr<Supervisor>> takeOver(Supervisor::Environment environment)
{
    Result<std::unique_ptr<Supervisor>> started;
    Observer observer;
    const auto isSettled = [&] {
        started = Supervisor::start(environment);
        if (!started || *started)
            return true;
        if (!observer.isAttached() && observer.attach())
            observer.order({control::Verb::Quit});
        return false;
    };
    waitUntil(isSettled, takeOverPatience);
    return started;
}

Exit runSupervise(const Arguments& arguments)
{
    const auto environment =
        arguments.has("--login-environment") ? Supervisor::Environment::Login : Supervisor::Environment::Own;
    const auto started = arguments.has("--take-over") ? takeOver(environment) : Supervisor::start(environment);
    if (!started)
        return refuse(started.error());
    if (!*started)
        return refuse("a Supervisor is running already; end it with `bridgekeeper quit`");
    log::toFile(paths::supervisorLogFile());
    Supervisor& supervisor = **started;
    QObject::connect(&supervisor, &Supervisor::finished, [](bool upgraded) {
        leave(upgraded ? refuse(program::replaceWith({program::path(), "supervise"})) : Exit::Done);
    });
    program::onTermination([&supervisor] { supervisor.quit(); });
    return runEventLoop();
}

} // namespace

Command superviseCommand()
{
    return {"supervise",
            "Run the Supervisor in the foreground, with no tray",
            {{"--login-environment", "Give workers the login shell's environment", Parameter::Takes::Nothing},
             {"--take-over", "End a Supervisor that runs already, and take its place", Parameter::Takes::Nothing}},
            runSupervise};
}

} // namespace bk::cli
