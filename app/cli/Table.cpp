#include "app/cli/Table.h"

#include "base/platform/Program.h"

namespace bk::cli {

QString coloured(const QString& text, Colour colour)
{
    static const bool isWanted = program::printsToTerminal() && qEnvironmentVariableIsEmpty("NO_COLOR");
    if (!isWanted || colour == Colour::Plain)
        return text;
    return QString("\x1b[%1m%2\x1b[0m").arg(QString::number(static_cast<int>(colour)), text);
}

Colour colourOf(State state)
{
    switch (state) {
    case State::Off: return Colour::Dim;
    case State::Idle:
    case State::Connected: return Colour::Green;
    case State::Starting: return Colour::Blue;
    case State::Stalled:
    case State::Overloaded:
    case State::Reconnecting: return Colour::Yellow;
    case State::NeedsLogin: return Colour::Magenta;
    case State::Failed: return Colour::Red;
    }
    Q_UNREACHABLE();
}

QString table(const QStringList& headings, std::vector<std::vector<Cell>> rows)
{
    std::vector<Cell>& first = *rows.emplace(rows.begin());
    for (const QString& heading : headings)
        first.push_back({heading, Colour::Bold});
    QStringList lines(std::ssize(rows));
    for (size_t column = 0; column < rows.front().size(); ++column) {
        qsizetype width = 0;
        for (const auto& row : rows)
            width = std::max(width, row[column].text.size());
        for (qsizetype line = 0; const auto& row : rows) {
            const Cell& cell = row[column];
            const qsizetype gap = column + 1 < row.size() ? width + 2 - cell.text.size() : 0;
            lines[line++] += coloured(cell.text, cell.colour) + QString(gap, ' ');
        }
    }
    return lines.join('\n');
}

} // namespace bk::cli
