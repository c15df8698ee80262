#include "base/settings/Variables.h"

#include "base/platform/Environment.h"

#include <QRegularExpression>

namespace bk {

QProcessEnvironment environmentFor(const Options& options)
{
    return withAssignments(QProcessEnvironment::systemEnvironment(), options.environment);
}

const QRegularExpression& variableReference()
{
    static const QRegularExpression reference(R"(\$\{([A-Za-z_][A-Za-z0-9_]*)(?::-([^}]*))?\})");
    return reference;
}

Result<QString> expandVariables(const QString& text, const QProcessEnvironment& environment)
{
    if (!text.contains("${"))
        return text;
    QString expanded;
    qsizetype copied = 0;
    for (const auto& match : variableReference().globalMatch(text)) {
        const QString name = match.captured(1);
        const bool hasDefault = match.capturedStart(2) >= 0;
        if (!hasDefault && !environment.contains(name))
            return fail(QString("the variable %1 is not set; export it, or pass --env %1=VALUE").arg(name));
        const QString value = environment.value(name);
        expanded += text.sliced(copied, match.capturedStart() - copied) + (value.isEmpty() ? match.captured(2) : value);
        copied = match.capturedEnd();
    }
    return expanded + text.sliced(copied);
}

} // namespace bk
