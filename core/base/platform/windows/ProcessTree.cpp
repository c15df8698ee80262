// A Job Object ends its processes when its last handle closes, and only we hold one.
#include "base/platform/ProcessTree.h"

#include "base/platform/Program.h"
#include "base/platform/Timer.h"
#include "base/platform/windows/Invocation.h"
#include "base/platform/windows/Win32.h"

#include <array>
#include <vector>

namespace bk {
namespace {

class Job final : public ProcessTree {
public:
    Job(Descriptor job, Grace grace) : job_(std::move(job)), grace_(grace) {}

    void beginStop() override { timer_.ensureStartedIn(grace_ == Grace::None ? 0s : 2s); }
    /// Windows has no gentler way to tell a program that has no window.
    void terminate() override { kill(); }
    void kill() override { ::TerminateJobObject(win32::handleOf(job_), 1); }

private:
    Descriptor job_;
    Grace grace_;
    Timer timer_{[this] { kill(); }};
};

Descriptor openJob(bool childrenMayLeave)
{
    Descriptor job = win32::owned(::CreateJobObjectW(nullptr, nullptr));
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    // Without the second, a crashed server would wait for somebody to close a dialog.
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
                                              | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
                                              | (childrenMayLeave ? JOB_OBJECT_LIMIT_BREAKAWAY_OK : 0);
    if (!job
        || !::SetInformationJobObject(win32::handleOf(job), JobObjectExtendedLimitInformation, &limits, sizeof limits))
        return {};
    return job;
}

/// Starts a process inside the job, with these three handles and no other of ours.
class StartupAttributes {
public:
    StartupAttributes(const Descriptor& job, const ProcessTree::Stdio& stdio)
        : job_(win32::handleOf(job)),
          handles_{win32::handleOf(stdio.input), win32::handleOf(stdio.output), win32::handleOf(stdio.errors)}
    {
        constexpr DWORD count = 2;
        // PROC_THREAD_ATTRIBUTE_JOB_LIST, which MinGW's headers may lack.
        constexpr DWORD_PTR jobList = ProcThreadAttributeValue(13, FALSE, TRUE, FALSE);
        SIZE_T size = 0;
        ::InitializeProcThreadAttributeList(nullptr, count, 0, &size);
        storage_.resize(size);
        const auto list = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage_.data());
        isReady_ = ::InitializeProcThreadAttributeList(list, count, 0, &size)
                   && ::UpdateProcThreadAttribute(list, 0, jobList, &job_, sizeof job_, nullptr, nullptr)
                   && ::UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, handles_.data(),
                                                  sizeof handles_, nullptr, nullptr);
        startup_ = {.StartupInfo = {.cb = sizeof startup_,
                                    .dwFlags = STARTF_USESTDHANDLES,
                                    .hStdInput = handles_[0],
                                    .hStdOutput = handles_[1],
                                    .hStdError = handles_[2]},
                    .lpAttributeList = list};
        setInheritable(true);
    }

    ~StartupAttributes()
    {
        setInheritable(false);
        ::DeleteProcThreadAttributeList(startup_.lpAttributeList);
    }

    Q_DISABLE_COPY_MOVE(StartupAttributes)

    bool isReady() const { return isReady_; }

    void applyTo(QProcess::CreateProcessArguments* creation)
    {
        creation->startupInfo = &startup_.StartupInfo;
        creation->inheritHandles = true;
        creation->flags |= EXTENDED_STARTUPINFO_PRESENT;
    }

private:
    void setInheritable(bool inheritable)
    {
        for (const HANDLE handle : handles_)
            ::SetHandleInformation(handle, HANDLE_FLAG_INHERIT, inheritable ? HANDLE_FLAG_INHERIT : 0);
    }

    HANDLE job_;
    std::array<HANDLE, 3> handles_;
    std::vector<std::byte> storage_;
    STARTUPINFOEXW startup_{};
    bool isReady_ = false;
};

} // namespace

Result<std::unique_ptr<ProcessTree>> ProcessTree::start(QProcess& process, const QStringList& command,
                                                        const Stdio& stdio, Grace grace)
{
    // Our own `connect` may start a Supervisor. Some runtimes would take all their children out of such a job.
    Descriptor job = openJob(command.first() == program::path());
    if (!job)
        return fail("cannot create a Job Object: " + qt_error_string());
    StartupAttributes attributes(job, stdio);
    if (!attributes.isReady())
        return fail("cannot start a program in a Job Object: " + qt_error_string());
    if (const auto set = win32::setCommand(process, command, std::bind_front(&StartupAttributes::applyTo, &attributes));
        !set)
        return fail(set.error());
    process.start();
    process.setCreateProcessArgumentsModifier({});
    return std::make_unique<Job>(std::move(job), grace);
}

} // namespace bk
