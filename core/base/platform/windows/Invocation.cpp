#include "base/platform/windows/Invocation.h"

#include "base/platform/WindowsCommand.h"
#include "base/platform/windows/Win32.h"

namespace bk {

Result<> win32::setCommand(QProcess& process, const QStringList& command,
                           QProcess::CreateProcessArgumentModifier adjust)
{
    QString line = windowsCommand::lineFor(command);
    if (windowsCommand::isScript(command.first())) {
        const auto script = windowsCommand::scriptLineFor(command);
        if (!script)
            return fail(script.error());
        // cmd.exe expands the variable, and nothing in its value. The switches turn off AutoRun and `!`.
        QProcessEnvironment environment = process.processEnvironment();
        environment.insert("BRIDGEKEEPER_SCRIPT", *script);
        process.setProcessEnvironment(environment);
        line =
            windowsCommand::lineFor({systemProgram("cmd.exe")}) + R"( /d /e:on /v:off /s /c "%BRIDGEKEEPER_SCRIPT%")";
    }
    process.setProgram(command.first());
    process.setCreateProcessArgumentsModifier(
        [line = line.toStdWString(), adjust = std::move(adjust)](QProcess::CreateProcessArguments* creation) mutable {
            creation->arguments = line.data();
            // A console of its own, which has no window and does not get our Ctrl-C.
            creation->flags = CREATE_UNICODE_ENVIRONMENT | CREATE_NO_WINDOW;
            adjust(creation);
        });
    return {};
}

} // namespace bk
