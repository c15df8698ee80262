#include "app/commands/Commands.h"
#include "app/commands/Relaying.h"

namespace bk::cli {

Command adaptCommand()
{
    return {
        "adapt",
        "Offer a JSON-RPC service as MCP tools on stdio",
        {{"MANIFEST", "A manifest file, or the name of one that ships with Bridgekeeper"}},
        [](const Arguments& arguments) { return runStandalone(arguments, {.manifest = arguments.value("MANIFEST")}); },
        Kind::Adapter};
}

} // namespace bk::cli
