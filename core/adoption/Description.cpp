#include "adoption/Description.h"

#include "adoption/McpRemote.h"
#include "settings/CommandLine.h"
#include "settings/Url.h"

#include <QRegularExpression>

namespace bk::adoption {
namespace {

/// Any argument may be a secret, so only flags' names, packages and paths are shown, and no flag's value.
QStringList maskedArguments(const QStringList& command)
{
    static const QRegularExpression flag(R"(\A(--[a-z][a-z-]*|-[a-zA-Z])(=.*)?\z)");
    static const QRegularExpression plain(
        R"(\A([a-z]{1,8}|@[\w./@-]+|[~.]*/[\w./ -]*|[\w./-]+\.(m?js|ts|py|sh|jar)|[a-z./-]*(mcp|server)[a-z./@-]*)\z)");
    static const QStringList takeNoSecret{"-y", "--yes", "-m", "--from", "--directory"};
    QStringList words{joinCommandLine({command.first()})};
    bool followsFlag = false;
    for (const QString& word : command.sliced(1)) {
        const auto match = flag.match(word);
        if (match.hasMatch())
            words += match.captured(1) + (match.capturedLength(2) > 0 ? "=***" : "");
        else if (word.startsWith("http://") || word.startsWith("https://"))
            words += followsFlag ? "***" : displayUrl(QUrl(word));
        else
            words += !followsFlag && plain.match(word).hasMatch() ? joinCommandLine({word}) : "***";
        followsFlag = word.startsWith('-') && !word.contains('=') && !takeNoSecret.contains(word);
    }
    return words;
}

} // namespace

QString describe(const Entry& entry)
{
    QStringList words = entry.kind() == Kind::Local ? maskedArguments(entry.command) : QStringList{entry.target()};
    QStringList flags;
    for (const Option& option : optionTable()) {
        for (const QString& value : option.values(entry.options)) {
            const QString shown =
                option.separator != 0 ? value.left(value.indexOf(option.separator) + 1) + "***" : value;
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
