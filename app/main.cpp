// `bridgekeeper`: the relays, the Supervisor and the commands that manage them.
#include "app/cli/Dispatch.h"
#include "app/commands/Commands.h"
#include "base/platform/Bytes.h"
#include "base/platform/Log.h"
#include "base/platform/Program.h"

#include <QCoreApplication>

int main(int argc, char** argv)
{
    using namespace bk::cli;

    // Qt's own event loop is quicker than GLib's. The variable is ours alone, so no server inherits it.
    const bool inherited = qEnvironmentVariableIsSet("QT_NO_GLIB");
    qputenv("QT_NO_GLIB", "1");
    // Qt would take flags such as -qmljsdebugger out of a server's command line.
    int ownArguments = 1;
    const QCoreApplication application(ownArguments, argv);
    if (!inherited)
        qunsetenv("QT_NO_GLIB");
    bk::program::prepare();
    bk::log::toStandardError();

    QStringList words;
    std::transform(argv + 1, argv + argc, std::back_inserter(words), bk::wholeText);
    return static_cast<int>(dispatch(allCommands(), words));
}
