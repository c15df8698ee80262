#include "app/commands/Commands.h"
#include "base/platform/Program.h"
#include "manage/demo/DemoServer.h"

namespace bk::cli {
namespace {

Exit runDemo(const Arguments& arguments)
{
    bool isPort = true;
    const quint16 port = arguments.has("--port") ? arguments.value("--port").toUShort(&isPort) : 0;
    if (!isPort)
        return refuse(QString("--port '%1': it must be a number from 0 to 65535").arg(arguments.value("--port")),
                      Exit::Usage);

    demo::DemoServer server;
    const auto url = server.listen(port);
    if (!url)
        return refuse(url.error());
    program::onTermination([] { leave(Exit::Done); });
    print(url->toString());
    return runEventLoop();
}

} // namespace

Command demoCommand()
{
    return {"demo",
            "Run a small MCP server on this machine to try things on, and print its URL",
            {{"--port", "Listen on this port (default: any free one)", Parameter::Takes::OptionalValue}},
            runDemo};
}

} // namespace bk::cli
