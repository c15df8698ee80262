#include "ui/TypedTarget.h"

#include "settings/CommandLine.h"

#include <QDir>
#include <QRegularExpression>

namespace bk::ui {

Entry entryForTarget(const QString& line)
{
    // `localhost:3000` is a URL that lacks its scheme, and is better refused as one than saved as a program.
    static const QRegularExpression address(R"(^(https?:|[\w+.-]+://|[\w.-]+:\d+(/|$)))",
                                            QRegularExpression::CaseInsensitiveOption);
    const QString text = line.trimmed();
    if (address.match(text).hasMatch())
        return {.url = text};
    QStringList command = splitCommandLine(text).value_or(QStringList());
    // No shell will see these words.
    for (QString& word : command) {
        if (word == "~" || word.startsWith("~/"))
            word.replace(0, 1, QDir::homePath());
    }
    return {.command = withAbsolutePaths(command)};
}

} // namespace bk::ui
