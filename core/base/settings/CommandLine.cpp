#include "base/settings/CommandLine.h"

#include <QRegularExpression>

#include <optional>

namespace bk {
namespace {

bool isEscapable(QChar character, QChar quote, System system)
{
    if (system == System::Windows)
        return quote.isNull() ? character == '"' || character == '\'' : quote == '"' && character == '"';
    return quote.isNull() || (quote == '"' && QStringView(uR"("\$`)").contains(character));
}

} // namespace

Result<QStringList> splitCommandLine(const QString& line, System system)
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
        if (character == '\\' && at + 1 < line.size() && isEscapable(line[at + 1], quote, system))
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
