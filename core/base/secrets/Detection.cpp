#include "base/secrets/Detection.h"

#include <QRegularExpression>
#include <QUrl>

#include <algorithm>

namespace bk::secrets {
namespace {

/// Each is matched a few times as a process starts. Compiling them to machine code would take a tenth of that start.
struct Pattern : QRegularExpression {
    explicit Pattern(const QString& text) : QRegularExpression("(*NO_JIT)" + text) {}
};

bool suggestsSecret(QString name)
{
    static const Pattern wordStart("(?<=[a-z])(?=[A-Z])");
    static const Pattern secret("token(?!s|iz)|secret|passw|passphrase|credential|cookie|bearer|signature|"
                                "authorization|key(?![a-z])|(?<![a-z])(auth|pass|pat|pin|sig|jwt)(?![a-z])|"
                                "(?<![a-z])keys|[_-]pwd?(?![a-z])|session(.?id)?\\z");
    static const Pattern notSecret(
        R"(\A-*no-|[_-](file|path|dir|url|uri|endpoint|host|port|mode|type|method|name|timeout|enabled)\z)");
    name = name.replace(wordStart, "_").toLower();
    return name.contains(secret) && !name.contains(notSecret);
}

/// Whether it is made of words and short numbers, as `server-neo4j@1.2` and `myProject` are.
bool readsAsWords(const QString& text)
{
    static const Pattern keyPrefix(R"(\A(sk|pk|rk|gh[opsur]|glpat|xox[a-z])[_-])");
    static const Pattern separators(R"([-_./\\@:=~^,<>\[\]*]+)");
    static const Pattern word(R"(\A(([A-Z]?[a-z]{1,20}([A-Z][a-z]{2,12}){0,3}|[A-Z]{1,12})\d{0,4})"
                              R"(|\d{1,8}[a-zA-Z]{0,3}|[a-z]{1,4}\d{1,2}[a-z]{1,3})\z)");
    return !text.contains(keyPrefix)
           && std::ranges::all_of(text.split(separators, Qt::SkipEmptyParts),
                                  [](const QString& piece) { return piece.contains(word); });
}

bool looksLikeKey(const QString& text)
{
    static const Pattern keyCharacters(R"(\A[\w+/=.:~%-]{12,}\z)");
    return text.contains(keyCharacters) && !readsAsWords(text);
}

bool isPath(const QString& text)
{
    static const Pattern start(R"(\A((~|\.{1,2}|[A-Za-z]:)?[/\\]))");
    // One key in 64 starts with a slash when it is written in base64.
    static const Pattern base64(R"(\A(?=.*\d)(?=.*[A-Z])(?=.*[^/]{16})[A-Za-z0-9+/]{24,}=*\z)");
    return text.contains(start) && !text.contains('\n') && (!text.contains(base64) || readsAsWords(text));
}

bool hasPlainShape(const QString& text)
{
    static const Pattern numberOrWord(R"(\A(-?\d{1,15}|\d+[a-zA-Z]{1,3}|\d+x\d+|\p{Lu}?\p{Ll}{1,20}|)"
                                      R"((python|sqlite|oauth|utf|base|sha)\d{1,3})\z)");
    // A word with digits in it and no separator is more often a password than a name.
    static const Pattern password(R"(\A(?=.*\d)[A-Za-z0-9]{6,}\z)");
    return text.contains(numberOrWord) || isPath(text) || (readsAsWords(text) && !text.contains(password));
}

QStringList partsOfUrls(const QString& text)
{
    static const Pattern url(R"(://(?:([^\s/]*)@)?[^\s/?#]*([^\s?#"']*)(?:\?([^\s#"']*))?)");
    QStringList parts;
    for (const auto& match : url.globalMatch(text)) {
        const QString userInfo = match.captured(1);
        parts << userInfo << userInfo.section(':', 1) << match.captured(3);
        const QStringList segments = match.captured(2).split('/') << userInfo.section(':', 0, 0);
        std::ranges::copy_if(segments, std::back_inserter(parts), looksLikeKey);
        for (const QString& item : match.captured(3).split('&')) {
            if (suggestsSecret(item.section('=', 0, 0)) || !hasPlainShape(item.section('=', 1)))
                parts += item.section('=', 1);
        }
    }
    for (const QString& part : QStringList(parts))
        parts += QUrl::fromPercentEncoding(part.toUtf8());
    return parts;
}

/// For a script, a JSON object, a header line or a connection string.
QStringList partsOfText(const QString& text)
{
    static const Pattern pair(R"re((?<![\w-])(?=(--[\w-]++(?=\s)|[\w-]++(?=["']?\s*[:=]))["']?\s*[:=]?\s*)re"
                              R"re((?:(?i:bearer|basic|token) )?(?|"([^"]*)"|'([^']*)'|([^\s"',;&]+))))re");
    static const Pattern separators(R"([\s"',;(){}]+|=(?=[^=\s]))");
    QStringList parts;
    for (const auto& match : pair.globalMatch(text)) {
        if (suggestsSecret(match.captured(1)))
            parts += match.captured(2);
    }
    for (const QString& word : text.split(separators)) {
        if (!word.contains("://") && !isPath(word) && looksLikeKey(word))
            parts += word;
    }
    return parts;
}

/// A server may quote a token without its scheme, or the password that a Basic header holds.
QStringList partsOfCredentials(const QString& text)
{
    static const Pattern credentials(R"((?i)(?:\A(?=\w+ \S+\z)|\b(?=bearer |basic ))(\w+) ([^\s"']+))");
    const auto match = credentials.match(text);
    if (match.captured(1).toLower() != "basic")
        return {match.captured(2)};
    const QString decoded = QString::fromUtf8(QByteArray::fromBase64(match.captured(2).toLatin1()));
    return {match.captured(2), decoded, decoded.section(':', 1)};
}

} // namespace

QStringList partsOf(const QString& name, const QString& value)
{
    static const Pattern wholeUrl(R"(\A[a-zA-Z][\w+.:-]*://\S*\z)");
    static const Pattern structure(R"([\s{])");
    const bool isNamedSecret = suggestsSecret(name) && value != "true" && value != "false";
    const bool isUrl = value.contains(wholeUrl);
    QStringList parts = partsOfUrls(value);
    if (isUrl && !isNamedSecret) {
        // A JDBC URL lists its password after a semicolon.
        parts += partsOfText(value.section(';', 1));
    } else if (isNamedSecret || !hasPlainShape(value)) {
        parts += partsOfText(value);
        // A script or JSON in an argument is no secret as a whole.
        if (!name.isEmpty() || !value.contains(structure) || value.contains("-----BEGIN"))
            parts << value << partsOfCredentials(value);
    }
    parts.removeAll(QString());
    parts.removeDuplicates();
    return parts;
}

QStringList partsOfArgument(const QStringList& command, qsizetype index)
{
    static const Pattern flag(R"(\A--?[A-Za-z][\w.-]*\z)");
    static const Pattern assignment(R"((?s)\A([\w.-]+)=(?!=*\z)(.*)\z)");
    static const Pattern header(R"(\A([\w-]+):\s*(?!//)(.+)\z)");
    const QString& word = command[index];
    const QString before = command.value(index - 1);
    if (before.contains(flag) && suggestsSecret(before) && !word.startsWith("--"))
        return partsOf(before, word);
    if (const auto match = assignment.match(word); match.hasMatch()) {
        const QString name = match.captured(1);
        return suggestsSecret(name) ? partsOf(name, match.captured(2)) : partsOfArgument({match.captured(2)}, 0);
    }
    if (const auto match = header.match(word); match.hasMatch() && suggestsSecret(match.captured(1)))
        return partsOf(match.captured(1), match.captured(2));
    return word.contains(flag) && readsAsWords(word) ? QStringList() : partsOf({}, word);
}

} // namespace bk::secrets
