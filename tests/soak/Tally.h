// What a run has seen: its counts, what each write was reported as, and every broken promise.
#pragma once

#include <QStringList>

#include <map>

namespace bk::soak {

/// What the client was told. It was told nothing of a call that it cancelled, or that it died with.
enum class Told { Nothing, Done, NotRun, MayHaveRun, CursorExpired };

struct Tally {
    struct Write {
        QString entry;
        Told told = Told::Nothing;
    };

    /// Prints the first few at once, since the run goes on.
    void violate(const QString& what);
    /// Compares the writes with the ledger, once no server is left to add to it.
    void auditWrites();
    void print() const;

    /// Every `tools/call`, those for further pages included. The count also serves as a call's id in the ledger.
    qint64 calls = 0;
    std::map<Told, qint64> outcomes;
    std::map<qint64, Write> writes;
    qint64 writesRun = 0;
    qint64 wholeResults = 0;
    qint64 records = 0;
    std::map<QString, int> faults;
    int violations = 0;
};

} // namespace bk::soak
