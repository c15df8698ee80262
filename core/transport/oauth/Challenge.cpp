#include "transport/oauth/Challenge.h"

#include <QHash>
#include <QRegularExpression>

namespace bk::auth {

std::optional<Challenge> Challenge::from(int status, const QByteArray& header)
{
    // A word with a value is a parameter of the last scheme, which is a word without one.
    static const QRegularExpression item(R"re(([^\s,="]++)(\s*+=\s*+(?:"((?:[^"\\]|\\.)*+)"|([^\s,]*+)))?)re");
    static const QRegularExpression escape(R"(\\(.))");
    QHash<QString, QString> parameters;
    bool isBearer = false;
    bool offersBearer = false;
    bool offersOthers = false;
    for (const QRegularExpressionMatch& match : item.globalMatch(QString::fromUtf8(header))) {
        const QString word = match.captured(1).toLower();
        if (!match.hasCaptured(2)) {
            isBearer = word == "bearer";
            (isBearer ? offersBearer : offersOthers) = true;
        } else if (isBearer) {
            parameters.insert(word, match.captured(3).replace(escape, "\\1") + match.captured(4));
        }
    }
    const Challenge challenge{parameters.value("resource_metadata"), scopesIn(parameters.value("scope")),
                              parameters.value("error") == "insufficient_scope"};
    const bool signInMayHelp =
        status == 401 ? offersBearer || !offersOthers : status == 403 && challenge.wantsMoreScope;
    return signInMayHelp ? std::optional(challenge) : std::nullopt;
}

QStringList scopesIn(const QString& text)
{
    return text.simplified().split(' ', Qt::SkipEmptyParts);
}

QStringList unionOf(QStringList scopes, const QStringList& more)
{
    scopes += more;
    scopes.removeDuplicates();
    return scopes;
}

} // namespace bk::auth
