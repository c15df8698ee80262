#include "app/cli/Command.h"

#include "base/platform/Log.h"

#include <QCoreApplication>

#include <cstdio>

namespace bk::cli {
namespace {

void writeLine(std::FILE* file, const QString& line)
{
    std::fputs((line.toUtf8() + '\n').constData(), file);
    std::fflush(file);
}

} // namespace

Result<> Arguments::applyTo(Options& target) const
{
    for (const auto& [option, value] : options) {
        if (auto assigned = option->assign(target, value); !assigned)
            return assigned;
    }
    return {};
}

Result<Entry> Arguments::complete(Entry entry) const
{
    return applyTo(entry.options)
        .and_then([&entry] { return entry.check(); })
        .and_then([&entry] { return applyEnvironment(entry.options); })
        .transform([&entry] { return entry; });
}

void print(const QString& line)
{
    writeLine(stdout, line);
}

void warn(const QString& line)
{
    writeLine(stderr, "bridgekeeper: " + log::masked(line));
}

Exit refuse(const QString& error, Exit code)
{
    warn(error);
    return code;
}

Exit conclude(const Result<>& result, const QString& success)
{
    if (!result)
        return refuse(result.error());
    print(success);
    return Exit::Done;
}

Exit runEventLoop()
{
    return static_cast<Exit>(QCoreApplication::exec());
}

void leave(Exit code)
{
    // Queued, so that it also works before the loop has started.
    QMetaObject::invokeMethod(
        QCoreApplication::instance(), [code] { QCoreApplication::exit(static_cast<int>(code)); }, Qt::QueuedConnection);
}

} // namespace bk::cli
