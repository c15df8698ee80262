#include "manage/doctor/Doctor.h"

#include "app/cli/ServerText.h"
#include "app/cli/Table.h"
#include "app/commands/Commands.h"
#include "app/commands/Orders.h"
#include "base/platform/Words.h"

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
    if (const auto answered = awaitStatus(observer); !answered)
        warn(answered.error());
    // The trials' own accounts would only repeat the findings.
    QLoggingCategory::setFilterRules("bridgekeeper=false");
    const Doctor doctor(observer.status());
    QObject::connect(&doctor, &Doctor::finished, [&doctor] { leave(printCheckups(doctor.checkups())); });
    return runEventLoop();
}

} // namespace

Command doctorCommand()
{
    return {"doctor", "Check every entry and client config, and say how to fix what is wrong", {}, runDoctor};
}

} // namespace bk::cli
