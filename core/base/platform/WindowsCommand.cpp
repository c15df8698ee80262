#include "base/platform/WindowsCommand.h"

#include <QRegularExpression>

namespace bk::windowsCommand {
namespace {

constexpr qsizetype maxScriptLineLength = 8191;

/// Backslashes are text, but before a quote each pair stands for one.
QString quoted(const QString& word, const char* innerQuote)
{
    QString text = "\"";
    qsizetype backslashes = 0;
    for (const QChar character : word) {
        text += character == '"' ? QString(backslashes, '\\') + innerQuote : QString(character);
        backslashes = character == '\\' ? backslashes + 1 : 0;
    }
    return text + QString(backslashes, '\\') + '"';
}

QString joined(const QStringList& command, const QRegularExpression& plain, const char* innerQuote)
{
    // cmd.exe would take a slash in the path for a switch.
    QString line = quoted(QString(command.first()).replace('/', '\\'), innerQuote);
    for (const QString& word : command.sliced(1))
        line += ' ' + (plain.match(word).hasMatch() ? word : quoted(word, innerQuote));
    return line;
}

} // namespace

QString lineFor(const QStringList& command)
{
    static const QRegularExpression plain(R"(\A[^\s"]+\z)");
    return joined(command, plain, R"(\")");
}

bool isScript(const QString& program)
{
    // Windows ignores dots and spaces at the end of a file's name.
    static const QRegularExpression ending(R"(\.(cmd|bat)[. ]*\z)", QRegularExpression::CaseInsensitiveOption);
    return program.contains(ending);
}

Result<QString> scriptLineFor(const QStringList& command)
{
    static const QRegularExpression plain(R"(\A[\w#$*+./:?@\\-]+\z)");
    // cmd.exe knows no escape for a quote. A doubled one leaves the signs after it between quotes.
    const QString line = joined(command, plain, R"("")");
    const auto refusal = [&command](const QString& what) {
        return fail(QString("cmd.exe cannot pass %1 to %2; name the program that this script starts instead")
                        .arg(what, command.first()));
    };
    if (line.contains('\n') || line.contains('\r'))
        return refusal("a line break");
    if (line.size() > maxScriptLineLength)
        return refusal(QString("more than %1 characters").arg(maxScriptLineLength));
    return line;
}

} // namespace bk::windowsCommand
