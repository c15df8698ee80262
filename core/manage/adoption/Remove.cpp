#include "manage/adoption/Remove.h"

#include "base/platform/Log.h"
#include "base/platform/Paths.h"
#include "base/settings/Settings.h"

#include <QFile>

namespace bk::adoption {

Removed removeEntry(const QString& name)
{
    const auto entry = loadEntry(name);
    if (!entry)
        return {{}, fail(entry.error())};
    const Restoration restoration = restoreImportsOf(name);
    if (!restoration.errors.isEmpty())
        return {restoration, fail("the entry stays until the servers that it was imported from can be given back")};

    // The entry goes last, so that a removal which was cut short can be repeated.
    const clients::Removal removal = clients::uninstallEverywhere(name);
    const auto saved = updateSettings([&name](Settings& settings) {
        return settings.require(name).transform(
            [&settings](const Entry& saved) { std::erase(settings.entries, saved); });
    });
    if (!saved)
        return {restoration, fail(saved.error())};
    QFile::remove(paths::logFile(name));
    QFile::remove(log::olderFile(paths::logFile(name)));
    return {restoration, removal, *entry};
}

} // namespace bk::adoption
