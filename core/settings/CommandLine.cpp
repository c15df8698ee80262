#include "settings/CommandLine.h"

#include <QRegularExpression>

#include <optional>

namespace bk {

Result<QStringList> splitCommandLine(const QString& line)
{
    QStringList words;
    std::optional<QString> word;
    QChar quote;
    for (qsizetype at = 0; at < line.size(); ++at) {
        const QChar character = line[at];
        if (quote.isNull() && character.isSpace()) {
            if (word)
                words += *std::exchange(word, {});
            continue;
        }
        if (!word)
            word.emplace();
        const bool escapes = character == '\\' && at + 1 < line.size()
                             && (quote.isNull() || (quote == '"' && QStringView(uR"("\$`)").contains(line[at + 1])));
        if (escapes)
            *word += line[++at];
        else if (quote.isNull() && (character == '"' || character == '\''))
            quote = character;
        else if (character == quote)
            quote = {};
        else
            *word += character;
    }
    if (!quote.isNull())
        return fail(QString("the command has a %1 that is never closed").arg(quote));
    if (word)
        words += *word;
    if (words.value(0).isEmpty())
        return fail("it is empty; give a command");
    return words;
}

QString joinCommandLine(const QStringList& words)
{
    static const QRegularExpression plain(R"(\A[\w@%+=:,./-]+\z)");
    QStringList quoted;
    for (QString word : words)
        quoted += plain.match(word).hasMatch() ? word : '\'' + word.replace('\'', R"('\'')") + '\'';
    return quoted.join(' ');
}

} // namespace bk
