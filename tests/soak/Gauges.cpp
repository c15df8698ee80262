#include "tests/soak/Gauges.h"

#include "tests/support/Sanitized.h"

#include <cstdio>

namespace bk::soak {
namespace {

/// The limit that docs/paging.md states. Each keeps a file open and an index of its records in memory.
constexpr int maxStoredResults = 1000;
constexpr int kilobytesPerStoredResult = 32;
/// What the allocator may keep of the largest burst of calls.
constexpr int spareKilobytes = 3072;
/// The pool of idle connections, and an event stream for each client.
constexpr int maxConnections = 128 + 2;
/// A reading may catch a log file open, or a server's pipes just before its restart.
constexpr int spareDescriptors = 8;

} // namespace

void Gauges::read(const QString& name, qint64 pid)
{
    readings_[name].push_back({usageOf(pid), pid});
}

void Gauges::judge(Tally& tally) const
{
    for (const auto& [name, readings] : readings_) {
        const Reading& first = readings.front();
        const Reading& last = readings.back();
        const int forResults = kilobytesPerStoredResult * std::max(last.storedResults - first.storedResults, 0);
        if (last.pid != first.pid || last.kilobytes == 0)
            tally.violate(name + " ended, though it was spared");
        else if (!test::isAddressSanitized && last.kilobytes > first.kilobytes + forResults + spareKilobytes)
            tally.violate(name + " grew in memory");
        else if (last.otherDescriptors > first.otherDescriptors + spareDescriptors || last.connections > maxConnections
                 || last.storedResults > maxStoredResults)
            tally.violate(name + " grew in descriptors");
    }
}

void Gauges::print() const
{
    std::printf("\n%-16s%28s%24s%20s%20s\n", "rounds 3 to 6", "private memory, kB", "stored results", "connections",
                "other descriptors");
    for (const auto& [name, readings] : readings_) {
        std::printf("%-16s", qPrintable(name));
        for (const auto& [gauge, width] : {std::pair{&Usage::kilobytes, 7},
                                           {&Usage::storedResults, 6},
                                           {&Usage::connections, 5},
                                           {&Usage::otherDescriptors, 5}}) {
            for (const Reading& reading : readings)
                std::printf("%*d", width, reading.*gauge);
        }
        std::printf("\n");
    }
}

} // namespace bk::soak
