#include "base/secrets/Masking.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QUrl>

#include <algorithm>
#include <vector>

namespace bk::secrets {
namespace {

/// Some encoders also escape slashes, and some all that is not ASCII.
QStringList jsonForms(const QString& text)
{
    const QByteArray array = QJsonDocument(QJsonArray{text}).toJson(QJsonDocument::Compact);
    const QString escaped = QString::fromUtf8(array.sliced(2).chopped(2));
    QString ascii;
    for (const QChar character : escaped) {
        const uint code = character.unicode();
        ascii += code < 0x80 ? QString(character) : QString("\\u%1").arg(code, 4, 16, QChar('0'));
    }
    return {escaped, ascii, QString(escaped).replace('/', "\\/")};
}

/// After a user name of unknown length, a password starts at one of three places in a group of base64.
QStringList base64Forms(const QByteArray& bytes)
{
    QStringList forms{QString::fromLatin1(bytes.toBase64())};
    for (qsizetype skipped = 0; skipped < 3; ++skipped) {
        const QByteArray rest = bytes.mid(skipped);
        forms += QString::fromLatin1(rest.first(rest.size() / 3 * 3).toBase64());
    }
    return forms;
}

} // namespace

QStringList formsOf(const QString& secret)
{
    QStringList forms = base64Forms(secret.toUtf8());
    forms << secret << jsonForms(secret) << QString::fromLatin1(QUrl::toPercentEncoding(secret));
    // A key in a variable often has its line breaks written as a backslash and an n.
    for (const QString& line : QString(secret).replace("\\n", "\n").split('\n'))
        forms << line.trimmed() << jsonForms(line.trimmed());
    forms.removeDuplicates();
    return forms;
}

QString masked(QString text, const QStringList& secrets)
{
    std::vector<std::pair<qsizetype, qsizetype>> stretches;
    for (const QString& secret : secrets) {
        if (secret.isEmpty())
            continue;
        for (qsizetype at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.size()))
            stretches.emplace_back(at, at + secret.size());
    }
    if (stretches.empty())
        return text;
    std::ranges::sort(stretches);
    QString shown;
    qsizetype copied = 0;
    for (const auto& [start, end] : stretches) {
        if (start >= copied)
            shown += text.sliced(copied, start - copied) + "***";
        copied = std::max(copied, end);
    }
    return shown + text.sliced(copied);
}

} // namespace bk::secrets
