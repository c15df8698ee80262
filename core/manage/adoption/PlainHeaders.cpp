#include "manage/adoption/PlainHeaders.h"

#include "base/settings/Variables.h"

#include <QRegularExpression>

namespace bk::adoption {
namespace {

void addFileHeaders(PlainHeaders& plain, const Options& options)
{
    if (options.headerFile.isEmpty())
        return;
    const auto lines = readHeaderFile(options.headerFile);
    if (!lines)
        plain.differences += QString("needs the headers of %1, which cannot be read").arg(options.headerFile);
    for (const QString& line : lines.value_or(QStringList())) {
        const auto header = parseHeader(line);
        if (!header || hasHeader(plain.headers, header->name)
            || !options.headers.filter(QRegularExpression("(?i)\\A" + QRegularExpression::escape(header->name + ':')))
                    .isEmpty())
            continue;
        plain.headers.push_back({header->name, "FILL_IN"});
        plain.differences += QString("needs FILL_IN replaced by the value of the header %1 from %2")
                                 .arg(QString::fromUtf8(header->name), options.headerFile);
    }
}

/// Codex has keys for a bearer token in a variable and for a whole value in one. Returns whether one of them fits.
bool addVariableKey(PlainHeaders& plain, const Header& header, const QStringList& importedVariables)
{
    static const QRegularExpression whole(R"(\A(Bearer )?\$\{([A-Za-z_]\w*)\}\z)");
    const auto match = whole.match(QString::fromUtf8(header.value));
    const bool isBearer = match.capturedLength(1) > 0;
    if (!match.hasMatch() || importedVariables.contains(match.captured(2))
        || (isBearer && !header.isNamed("Authorization")))
        return false;
    const Json variable = Json::text(match.captured(2));
    Json& keys = plain.variableKeys;
    keys = isBearer ? keys.with("bearer_token_env_var", variable)
                    : keys.with("env_http_headers", keys["env_http_headers"].with(header.name.toStdString(), variable));
    plain.differences += QString("needs the variable %1 in the client's environment").arg(match.captured(2));
    return true;
}

/// What stands for one `${VAR}` or `${VAR:-default}` in the client's config.
QString referenceFor(const QRegularExpressionMatch& match, const clients::Dialect& dialect, QStringList& differences)
{
    const QString name = match.captured(1);
    if (dialect.references == clients::References::Braced || dialect.references == clients::References::EnvPrefix) {
        differences += QString("needs the variable %1 in the client's environment").arg(name);
        return dialect.references == clients::References::Braced ? match.captured() : QString("${env:%1}").arg(name);
    }
    differences += QString("needs ${%1} in its headers replaced by that variable's value").arg(name);
    return match.captured();
}

} // namespace

PlainHeaders plainHeaders(const Options& options, const clients::Dialect& dialect, const QStringList& importedVariables)
{
    PlainHeaders plain;
    addFileHeaders(plain, options);
    for (const QString& line : options.headers) {
        const auto header = parseHeader(line);
        if (!header
            || (dialect.references == clients::References::Keys && addVariableKey(plain, *header, importedVariables)))
            continue;
        const QString value = QString::fromUtf8(header->value);
        QString written;
        qsizetype copied = 0;
        for (const auto& match : variableReference().globalMatch(value)) {
            const QString name = match.captured(1);
            const auto own = std::ranges::find_if(
                options.environment, [&name](const QString& assignment) { return assignment.startsWith(name + '='); });
            const bool returns = own != options.environment.end() && importedVariables.contains(name);
            written += value.sliced(copied, match.capturedStart() - copied);
            written += returns ? own->section('=', 1) : referenceFor(match, dialect, plain.differences);
            copied = match.capturedEnd();
        }
        written += value.sliced(copied);
        plain.headers.push_back({header->name, written.toUtf8()});
    }
    plain.differences.removeDuplicates();
    return plain;
}

} // namespace bk::adoption
