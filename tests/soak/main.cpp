// The soak's command line. With no arguments it runs the short form; `serve` is how it starts its own servers.
#include "base/platform/Program.h"
#include "tests/soak/Server.h"
#include "tests/soak/Soak.h"
#include "tests/support/Suite.h"

#include <QCommandLineParser>
#include <QFileInfo>

#include <cstdio>

int main(int argc, char** argv)
{
    using namespace bk;
    const QCoreApplication application(argc, argv);
    program::prepare();
    if (const QStringList words = QCoreApplication::arguments(); words.size() == 5 && words[1] == "serve")
        return soak::serve(words[2], static_cast<soak::Transport>(words[3].toInt()), words[4].toUShort());

    QCommandLineParser parser;
    parser.addHelpOption();
    parser.addOptions({{"duration", "How long to spread the calls over.", "time", "10s"},
                       {"calls", "How many tool calls to make, at least.", "number", "9000"},
                       {"seed", "Decides the calls and the faults.", "number", "1"},
                       {"program", "The bridgekeeper to try.", "path", test::builtProgram("bridgekeeper")}});
    parser.process(application);
    const soak::Plan plan{.program = QFileInfo(parser.value("program")).absoluteFilePath(),
                          .duration = parseDuration(parser.value("duration")).value_or(0ms),
                          .calls = parser.value("calls").toLongLong(),
                          .seed = parser.value("seed").toUInt()};
    if (plan.duration <= 0ms || plan.calls <= 0 || !QFileInfo(plan.program).isExecutable())
        parser.showHelp(2);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    return soak::run(plan) ? 0 : 1;
}
