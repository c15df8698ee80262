#include "app/commands/Commands.h"
#include "platform/Log.h"
#include "platform/Paths.h"
#include "platform/Program.h"
#include "supervisor/Supervisor.h"

namespace bk::cli {
namespace {

Exit runSupervise(const Arguments& arguments)
{
    const bool asksShell = arguments.has("--login-environment");
    const auto started = Supervisor::start(asksShell ? Supervisor::Environment::Login : Supervisor::Environment::Own);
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
            {{"--login-environment", "Give workers the login shell's environment", Parameter::Takes::Nothing}},
            runSupervise};
}

} // namespace bk::cli
