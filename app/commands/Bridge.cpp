#include "app/commands/Commands.h"
#include "app/commands/Relaying.h"

namespace bk::cli {

Command bridgeCommand()
{
    return {"bridge",
            "Relay stdio to an HTTP MCP server, through its restarts",
            {{"URL", "The server's MCP endpoint"}},
            [](const Arguments& arguments) { return runStandalone(arguments, {.url = arguments.value("URL")}); },
            Kind::Bridge};
}

} // namespace bk::cli
