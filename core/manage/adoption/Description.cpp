#include "manage/adoption/Description.h"

#include "base/secrets/Detection.h"
#include "base/secrets/Masking.h"
#include "base/settings/CommandLine.h"
#include "base/settings/Url.h"
#include "manage/adoption/McpRemote.h"

namespace bk::adoption {
namespace {

QStringList maskedArguments(const QStringList& command)
{
    QStringList words;
    for (qsizetype index = 0; index < command.size(); ++index) {
        const QStringList parts = index == 0 ? QStringList() : secrets::partsOfArgument(command, index);
        words += parts.isEmpty() ? joinCommandLine({command[index]}) : secrets::masked(command[index], parts);
    }
    return words;
}

QString maskedValue(const Option& option, const QString& value)
{
    if (&option == findOption("launch"))
        return maskedArguments(splitCommandLine(value).value_or(QStringList())).join(' ');
    if (option.separator == 0)
        return value;
    const QString name = value.section(option.separator, 0, 0);
    const QString text = value.section(option.separator, 1).trimmed();
    return name + option.separator + secrets::masked(text, secrets::partsOf(name, text));
}

} // namespace

QString describe(const Entry& entry)
{
    QStringList words = entry.kind() == Kind::Local ? maskedArguments(entry.command) : QStringList{entry.target()};
    QStringList flags;
    for (const Option& option : optionTable()) {
        for (const QString& value : option.values(entry.options)) {
            const QString shown = maskedValue(option, value);
            flags += option.isSwitch() ? QString(option.name) : QString(option.name) + ' ' + shown;
        }
    }
    if (runsMcpRemote(entry.command)) {
        if (const auto bridge = bridgeFor(entry); !bridge)
            flags += "stays a local server: " + bridge.error();
    }
    if (!flags.isEmpty())
        words += '(' + flags.join(", ") + ')';
    return words.join(' ');
}

bool mayNeedSignIn(const Entry& entry)
{
    const auto authorizes = [](const QString& line) { return line.startsWith("Authorization:", Qt::CaseInsensitive); };
    return entry.kind() == Kind::Bridge && std::ranges::none_of(entry.options.headers, authorizes);
}

} // namespace bk::adoption
