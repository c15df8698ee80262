#include "manage/doctor/Doctor.h"

#include "app/cli/ServerText.h"
#include "app/cli/Table.h"
#include "app/commands/Commands.h"
#include "app/commands/Orders.h"
#include "base/platform/Words.h"
#include "manage/doctor/SupervisorCheckup.h"

#include <QLoggingCategory>

namespace bk::cli {
namespace {

Exit printCheckups(const std::list<Checkup>& checkups)
{
    size_t problems = 0;
    for (const Checkup& checkup : checkups) {
        problems += checkup.findings.size();
        if (checkup.findings.empty())
            print(coloured("ok       ", Colour::Green) + inert(checkup.subject + ": " + checkup.verdict));
        for (const Finding& finding : checkup.findings) {
            print(coloured("problem  ", Colour::Red) + inert(checkup.subject + ": " + finding.problem));
            print("         " + inert(finding.fix));
        }
    }
    print(problems == 0 ? "\nNothing is wrong." : QString("\n%1 to fix.").arg(counted(qint64(problems), "problem")));
    return problems == 0 ? Exit::Done : Exit::Failed;
}

Exit runDoctor(const Arguments& /*arguments*/)
{
    Observer observer;
    observer.attach();
    // A Supervisor that does not answer is one of the findings.
    std::ignore = awaitStatus(observer);
    const Checkup supervisor = examineSupervisor(observer);
    // The log of the test connections would only repeat the findings.
    QLoggingCategory::setFilterRules("bridgekeeper=false");
    const Doctor doctor(observer.status());
    QObject::connect(&doctor, &Doctor::finished, [&] {
        std::list<Checkup> checkups = doctor.checkups();
        checkups.push_front(supervisor);
        leave(printCheckups(checkups));
    });
    return runEventLoop();
}

} // namespace

Command doctorCommand()
{
    return {"doctor", "Check every entry and client config, and say how to fix what is wrong", {}, runDoctor};
}

} // namespace bk::cli
