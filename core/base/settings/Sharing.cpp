#include "base/settings/Sharing.h"

#include "base/platform/Paths.h"

#include <QDir>
#include <QRegularExpression>

namespace bk {
namespace {

bool isRelativeToFolder(QString word)
{
    static const QRegularExpression name(R"(\A[\w.-]+=)");
    static const QRegularExpression dots(R"((\A|[\s=:,"'])\.\.?(\z|[/\\:,"'])|\s\.\.?\s+[-&|;])");
    static const QRegularExpression workingFolder(R"(\$\{?PWD\b|\$\(pwd\)|`pwd`|%(?i:cd)%)");
    // A package or an image may hold a slash too, so only a file's ending or a last slash marks a path.
    static const QRegularExpression file(R"(\A[\w.][\w./\\-]*([/\\]|\.([cm]?[jt]s|py|rb|php|sh|jar|dll|csproj|json|)"
                                         R"(ya?ml|toml|ini|conf|env|db|sqlite3?|duckdb|csv|txt|md|log))\z|\A\.\w+\z)");
    word.remove(name);
    if (word.contains(dots) || word.contains(workingFolder))
        return true;
    return QDir::isRelativePath(word) && word.contains(file);
}

} // namespace

bool dependsOnClientFolder(const Entry& entry)
{
    if (entry.command.isEmpty() || !entry.options.folder.isEmpty())
        return false;
    const QString& program = entry.command.first();
    return (paths::hasFolder(program) && QDir::isRelativePath(program))
           || std::ranges::any_of(entry.command.sliced(1) + entry.options.environment, isRelativeToFolder);
}

Result<> checkSharing(const Entry& entry)
{
    if (entry.options.shared && dependsOnClientFolder(entry)) {
        return fail("--shared: the server's command or variables hold a path that depends on its client's folder; "
                    "make the path absolute, or give --cwd");
    }
    return {};
}

} // namespace bk
