#include "base/platform/Program.h"

#include "base/platform/Native.h"
#include "base/platform/windows/Invocation.h"
#include "base/platform/windows/Win32.h"

#include <QCoreApplication>
#include <QWinEventNotifier>

#include <fcntl.h>
#include <io.h>

#include <cstdlib>

/// MinGW's runtime would otherwise replace an argument such as `*` by the names of files.
extern "C" {
int _dowildcard = 0;
}

namespace bk::program {
namespace {

constexpr const char* predecessorVariable = "BRIDGEKEEPER_PREDECESSOR";

/// Never closed, since Ctrl-C may arrive while the process exits.
HANDLE terminationEvent = nullptr;

std::wstring terminationEventOf(qint64 pid)
{
    return QString(R"(Local\bridgekeeper-end-%1)").arg(pid).toStdWString();
}

BOOL WINAPI onConsoleEvent(DWORD event)
{
    ::SetEvent(terminationEvent);
    // After any other event, Windows ends the process as soon as this returns.
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        ::Sleep(INFINITE);
    return TRUE;
}

/// Returns whether the process has ended.
bool awaitEnd(qint64 pid, Duration timeout)
{
    const Descriptor process = win32::owned(::OpenProcess(SYNCHRONIZE, FALSE, static_cast<DWORD>(pid)));
    if (!process)
        return ::GetLastError() != ERROR_ACCESS_DENIED;
    return ::WaitForSingleObject(win32::handleOf(process), static_cast<DWORD>(timeout.count())) != WAIT_TIMEOUT;
}

void prepareStdio()
{
    for (const int number : {0, 1, 2})
        ::_setmode(number, _O_BINARY);
    // A child that held our stdout would keep a client from seeing its end.
    for (const DWORD which : {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE})
        ::SetHandleInformation(::GetStdHandle(which), HANDLE_FLAG_INHERIT, 0);
    // The console outlives us.
    static const UINT codePage = ::GetConsoleOutputCP();
    if (::SetConsoleOutputCP(CP_UTF8))
        std::atexit([] { ::SetConsoleOutputCP(codePage); });
}

} // namespace

void prepare()
{
    prepareStdio();
    WSADATA sockets{};
    ::WSAStartup(MAKEWORD(2, 2), &sockets);
    // Qt keeps the answer. Asked after an upgrade, the system might name a file that was moved aside.
    QCoreApplication::applicationFilePath();
    // It holds its locks until it has ended.
    if (const qint64 predecessor = qgetenv(predecessorVariable).toLongLong(); predecessor != 0) {
        qunsetenv(predecessorVariable);
        awaitEnd(predecessor, 5s);
    }
}

void onTermination(std::function<void()> action)
{
    terminationEvent = ::CreateEventW(win32::privateAccess(), FALSE, FALSE,
                                      terminationEventOf(QCoreApplication::applicationPid()).c_str());
    QObject::connect(new QWinEventNotifier(terminationEvent, QCoreApplication::instance()),
                     &QWinEventNotifier::activated, std::move(action));
    ::SetConsoleCtrlHandler(onConsoleEvent, TRUE);
}

void isolate(QProcess& copy)
{
    copy.setCreateProcessArgumentsModifier([](QProcess::CreateProcessArguments* creation) {
        creation->flags = CREATE_UNICODE_ENVIRONMENT | DETACHED_PROCESS;
    });
}

void terminate(QProcess& copy)
{
    const Descriptor event =
        win32::owned(::OpenEventW(EVENT_MODIFY_STATE, FALSE, terminationEventOf(copy.processId()).c_str()));
    // A process that does not listen yet has nothing to clean up.
    if (!event || !::SetEvent(win32::handleOf(event)))
        copy.kill();
}

Result<> startDetached(const QStringList& command, const QProcessEnvironment& environment)
{
    // Little of Windows works without the variables of a login, such as SystemRoot.
    QProcessEnvironment whole = win32::loginEnvironment();
    whole.insert(environment);
    QProcess process;
    process.setProcessEnvironment(whole);
    process.setWorkingDirectory(QDir::rootPath());
    // A client's job may forbid leaving it. The program then ends with that client.
    for (const DWORD leaving : {CREATE_BREAKAWAY_FROM_JOB, 0}) {
        const auto set = win32::setCommand(process, command, [leaving](QProcess::CreateProcessArguments* creation) {
            creation->flags |= leaving;
            creation->inheritHandles = false;
            creation->startupInfo->dwFlags = 0;
        });
        if (!set || process.startDetached())
            return set;
    }
    return fail(QString("cannot start %1: %2").arg(command.first(), process.errorString()));
}

QString replaceWith(const QStringList& command)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(predecessorVariable, QString::number(QCoreApplication::applicationPid()));
    if (const auto started = startDetached(command, environment); !started)
        return started.error();
    std::_Exit(EXIT_SUCCESS);
}

bool printsToTerminal()
{
    const HANDLE output = ::GetStdHandle(STD_OUTPUT_HANDLE);
    DWORD mode = 0;
    return ::GetConsoleMode(output, &mode) && ::SetConsoleMode(output, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool isRunning(qint64 pid)
{
    return !awaitEnd(pid, 0ms);
}

} // namespace bk::program
