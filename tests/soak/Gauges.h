// The memory and descriptors of the long-lived processes over time, and whether they are flat.
#pragma once

#include "tests/soak/Family.h"
#include "tests/soak/Tally.h"

namespace bk::soak {

class Gauges {
public:
    /// Call it when no call is open.
    void read(const QString& name, qint64 pid);
    /// Compares each process's last reading with its first.
    void judge(Tally& tally) const;
    void print() const;

private:
    struct Reading : Usage {
        qint64 pid = 0;
    };

    std::map<QString, std::vector<Reading>> readings_;
};

} // namespace bk::soak
