#include "tests/soak/Tally.h"

#include "tests/soak/Tools.h"

#include <QTime>

#include <cstdio>

namespace bk::soak {

void Tally::violate(const QString& what)
{
    constexpr int maxPrinted = 30;
    if (++violations <= maxPrinted)
        std::printf("FAIL %s %s\n", qPrintable(QTime::currentTime().toString(Qt::ISODateWithMs)), qPrintable(what));
}

void Tally::auditWrites()
{
    std::map<qint64, int> ledger = readLedger();
    writesRun = std::ssize(ledger);
    for (const auto& [id, write] : writes) {
        const int runs = ledger[id];
        const int least = write.told == Told::Done ? 1 : 0;
        const int most = write.told == Told::NotRun ? 0 : 1;
        if (runs < least || runs > most) {
            violate(QString("%1: write %2 ran %3 times, not %4 to %5")
                        .arg(write.entry)
                        .arg(id)
                        .arg(runs)
                        .arg(least)
                        .arg(most));
        }
    }
}

void Tally::print() const
{
    const auto row = [](const QString& label, qint64 count) {
        std::printf("%-36s %10lld\n", qPrintable(label), count);
    };
    row("calls", calls);
    for (const auto& [told, label] : {std::pair{Told::Done, "  done"},
                                      {Told::NotRun, "  reported as not run"},
                                      {Told::MayHaveRun, "  reported as may have run"},
                                      {Told::CursorExpired, "  cursor ended with its worker"},
                                      {Told::Nothing, "  cancelled, or client killed"}})
        row(label, outcomes.contains(told) ? outcomes.at(told) : 0);
    row("writes", std::ssize(writes));
    row("  in the ledger", writesRun);
    row("large results read whole", wholeResults);
    row("  their records", records);
    for (const auto& [fault, count] : faults)
        row(fault, count);
    row("broken promises", violations);
}

} // namespace bk::soak
