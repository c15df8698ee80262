// Text for a terminal: aligned columns, and colour when stdout is one.
#pragma once

#include "base/ipc/Status.h"

#include <QStringList>

#include <vector>

namespace bk::cli {

/// ANSI's numbers for them.
enum class Colour { Plain = 0, Bold = 1, Dim = 2, Red = 31, Green = 32, Yellow = 33, Blue = 34, Magenta = 35 };

/// Plain when stdout is no terminal, or NO_COLOR is set.
QString coloured(const QString& text, Colour colour);

Colour colourOf(State state);

struct Cell {
    QString text;
    Colour colour = Colour::Plain;
};

QString table(const QStringList& headings, std::vector<std::vector<Cell>> rows);

} // namespace bk::cli
