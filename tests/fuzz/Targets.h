// The fuzz targets. Each feeds one input to a parser, and ends the process when a promise about it does not hold.
#pragma once

#include <QByteArray>

#include <array>
#include <string_view>

namespace bk::fuzz {

void checkLines(const QByteArray& input);
void checkEvents(const QByteArray& input);
void checkEdits(const QByteArray& input);
void checkPaging(const QByteArray& input);
void checkManifests(const QByteArray& input);
void checkControlSocket(const QByteArray& input);
void checkWorkerSocket(const QByteArray& input);

struct Target {
    /// Also that of its folder of seeds.
    const char* name;
    void (*check)(const QByteArray& input);
};

inline constexpr std::array targets{
    Target{"lines", checkLines},         Target{"events", checkEvents},       Target{"edits", checkEdits},
    Target{"paging", checkPaging},       Target{"manifests", checkManifests}, Target{"control", checkControlSocket},
    Target{"worker", checkWorkerSocket},
};

} // namespace bk::fuzz
