// Measures the memory that running processes hold.
#pragma once

#include <QList>

#include <span>
#include <vector>

namespace bk {

struct ProcessSet {
    QList<qint64> pids;
    /// Every member of these process groups counts too.
    QList<qint64> groups;

    bool operator==(const ProcessSet&) const = default;
};

/// The bytes that each set holds, by a measure that does not count shared libraries in full for every process.
/// A process that has ended counts as nothing. The system's processes are listed once, however many sets there are.
std::vector<qint64> footprintsOf(std::span<const ProcessSet> sets);

} // namespace bk
