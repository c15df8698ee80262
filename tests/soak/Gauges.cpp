#include "tests/soak/Gauges.h"

#include <cstdio>

namespace bk::soak {
namespace {

/// The limit that docs/paging.md states. Each keeps a file open and an index of its records in memory.
constexpr int mostStoredResults = 1000;
constexpr qint64 kilobytesPerStoredResult = 32;
/// What the allocator may keep of the largest burst of calls.
constexpr qint64 spareKilobytes = 3072;
/// Idle HTTP connections: one for each call that two clients had open, and their event streams.
constexpr int spareDescriptors = 24;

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
        const qint64 forResults = kilobytesPerStoredResult * std::max(last.storedResults - first.storedResults, 0);
        if (last.pid != first.pid || last.kilobytes == 0)
            tally.violate(name + " ended, though it was spared");
        else if (last.kilobytes > first.kilobytes + forResults + spareKilobytes)
            tally.violate(name + " grew in memory");
        else if (last.descriptors > first.descriptors + spareDescriptors || last.storedResults > mostStoredResults)
            tally.violate(name + " grew in descriptors");
    }
}

void Gauges::print() const
{
    std::printf("\n%-18s%28s%20s%24s\n", "after rounds 3 to 6", "private memory, kB", "descriptors", "stored results");
    for (const auto& [name, readings] : readings_) {
        std::printf("%-19s", qPrintable(name));
        for (const Reading& reading : readings)
            std::printf("%7lld", reading.kilobytes);
        for (const Reading& reading : readings)
            std::printf("%5d", reading.descriptors);
        for (const Reading& reading : readings)
            std::printf("%6d", reading.storedResults);
        std::printf("\n");
    }
}

} // namespace bk::soak
