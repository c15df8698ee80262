#include "ui/TypedTarget.h"

#include "base/platform/Paths.h"
#include "base/settings/CommandLine.h"
#include "base/settings/Url.h"
#include "transport/adapter/Manifest.h"

#include <QCoreApplication>
#include <QRegularExpression>

namespace bk::ui {
namespace {

/// The text is read again at every key press.
constexpr qsizetype maxTargetLength = 100'000;

bool isSnippet(const QString& text)
{
    static const QRegularExpression start(R"(\A\x{FEFF}?(\{|//|/\*|```|"[^"\n]*"\s*:))");
    return start.match(text).hasMatch();
}

Result<Entry> entryForLine(QString line)
{
    // `localhost:3000` is a URL that lacks its scheme, and is better refused as one than saved as a program.
    static const QRegularExpression address(R"(^(https?:|[\w+.-]+://|[\w.-]+:\d+(/|$)))",
                                            QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression continuation(R"(\\\r?\n)");
    static const QRegularExpression assignment(R"(\A[A-Za-z_]\w*=)");
    if (address.match(line).hasMatch())
        return Entry{.url = line};
    auto words = splitCommandLine(line.remove(continuation));
    if (!words)
        return fail(words.error());
    // No shell will see these words.
    for (QString& word : *words) {
        if (word == "~" || word.startsWith("~/"))
            word.replace(0, 1, paths::userHome());
    }
    Entry entry;
    while (words->size() > 1 && assignment.match(words->first()).hasMatch())
        entry.options.environment += words->takeFirst();
    const QString first = words->first();
    if (words->size() == 1 && (first.endsWith(".json", Qt::CaseInsensitive) || shippedManifests().contains(first)))
        entry.manifest = storedManifestSource(first);
    else
        entry.command = *words;
    return entry;
}

/// `https://mcp.linear.app/sse` gives `linear`, and `npx -y @scope/server-git` gives `git`.
QString suggestedName(const Entry& entry)
{
    static const QRegularExpression filler(R"((?<=.)@.*|\.\w+\z|\A((mcp|server)[-_])+|([-_](mcp|server))+(?=\z|[@.]))");
    static const QRegularExpression letter("[a-z]");
    if (entry.kind() != Kind::Bridge)
        return entry.target().section(' ', -1).remove(filler);
    const QUrl url(entry.url);
    if (isLoopback(url))
        return url.port() < 0 ? "local" : QString("local-%1").arg(url.port());
    const QString host = url.host();
    return host.contains('.') && host.contains(letter) ? host.section('.', -2, -2) : host;
}

QString freeName(const QString& wanted, const QStringList& taken)
{
    QString name = wanted;
    for (int number = 2; taken.contains(name); ++number)
        name = QString("%1-%2").arg(wanted, QString::number(number));
    return name;
}

} // namespace

Result<std::vector<adoption::PastedServer>> readTarget(const QString& text, QStringList taken)
{
    using Servers = std::vector<adoption::PastedServer>;
    if (text.size() > maxTargetLength)
        return fail(QCoreApplication::translate("AddDialog", "the text is too long; import a whole config instead"));
    const QString trimmed = text.trimmed();
    if (trimmed.isEmpty())
        return Servers();
    auto servers = isSnippet(trimmed)
                       ? adoption::readSnippet(trimmed)
                       : entryForLine(trimmed).transform([](const Entry& entry) { return Servers{{.entry = entry}}; });
    if (!servers)
        return servers;
    for (auto& [name, entry] : *servers) {
        if (!entry)
            continue;
        entry->name = name = freeName(name.isEmpty() ? suggestedName(*entry) : name, taken);
        taken += name;
    }
    return servers;
}

QString targetText(const Entry& entry)
{
    switch (entry.kind()) {
    case Kind::Bridge: return entry.url;
    case Kind::Local: return joinCommandLine(entry.command);
    case Kind::Adapter: return joinCommandLine({entry.manifest});
    }
    Q_UNREACHABLE();
}

} // namespace bk::ui
