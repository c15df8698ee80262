#include "app/commands/Commands.h"
#include "app/commands/Relaying.h"

namespace bk::cli {
namespace {

Exit runWrap(const Arguments& arguments)
{
    if (arguments.program.isEmpty())
        return refuse("give the server's command after --, as in `bridgekeeper wrap -- npx -y some-server`",
                      Exit::Usage);
    return runStandalone(arguments, {.command = arguments.program});
}

} // namespace

Command wrapCommand()
{
    return {"wrap", "Relay stdio to a local MCP server, and keep that alive", {}, runWrap, Kind::Local, true};
}

} // namespace bk::cli
