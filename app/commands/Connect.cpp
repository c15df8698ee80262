#include "app/commands/Commands.h"
#include "app/commands/Relaying.h"
#include "base/settings/Settings.h"
#include "manage/worker/Connector.h"

namespace bk::cli {
namespace {

Exit runConnect(const Arguments& arguments)
{
    const auto entry = loadEntry(arguments.value("NAME"));
    if (!entry)
        return refuse(entry.error());
    Connector connector(*entry);
    return runRelay(connector.relay());
}

} // namespace

Command connectCommand()
{
    return {"connect", "Attach stdio to an entry; this is what a client's config launches", {entryName}, runConnect};
}

} // namespace bk::cli
