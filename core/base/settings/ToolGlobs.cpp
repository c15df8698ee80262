#include "base/settings/ToolGlobs.h"

namespace bk {

ToolGlobs::ToolGlobs(const QStringList& patterns)
{
    // Qt's own wildcards are for file names, where `*` stops at a slash.
    QStringList expressions;
    for (const QString& pattern : patterns)
        expressions += QRegularExpression::escape(pattern).replace("\\*", ".*").replace("\\?", ".");
    if (!expressions.isEmpty()) {
        expression_.emplace(QRegularExpression::anchoredPattern(expressions.join('|')),
                            QRegularExpression::CaseInsensitiveOption | QRegularExpression::DotMatchesEverythingOption);
    }
}

} // namespace bk
