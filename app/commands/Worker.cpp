#include "manage/worker/Worker.h"

#include "app/commands/Commands.h"
#include "base/platform/Log.h"
#include "base/platform/Paths.h"
#include "base/platform/Program.h"

namespace bk::cli {
namespace {

Exit runWorker(const Arguments& arguments)
{
    const QString name = arguments.value("NAME");
    Worker worker(name);
    if (const auto started = worker.start(); !started)
        return refuse(started.error());
    log::toFile(paths::logFile(name));
    QObject::connect(&worker, &Worker::finished, [](bool isClean) { leave(isClean ? Exit::Done : Exit::Failed); });
    program::onTermination([&worker] { worker.stop(); });
    return runEventLoop();
}

} // namespace

Command workerCommand()
{
    return {"worker", "", {entryName}, runWorker};
}

} // namespace bk::cli
