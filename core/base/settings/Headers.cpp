#include "base/settings/Headers.h"

#include "base/platform/Files.h"
#include "base/platform/Log.h"
#include "base/secrets/Detection.h"
#include "base/settings/Variables.h"

#include <QTextStream>

namespace bk {

bool hasHeader(const Headers& headers, QByteArrayView name)
{
    return std::ranges::any_of(headers, [name](const Header& header) { return header.isNamed(name); });
}

bool isHeaderName(const QByteArray& name)
{
    return !name.isEmpty() && std::ranges::all_of(name, [](char c) {
        return c > ' ' && c < 0x7F && !std::string_view(R"("(),/:;<=>?@[\]{})").contains(c);
    });
}

Result<Header> parseHeader(const QString& line)
{
    const Header header{line.section(':', 0, 0).trimmed().toUtf8(), line.section(':', 1).trimmed().toUtf8()};
    if (!line.contains(':') || !isHeaderName(header.name))
        return fail("write a header as 'Name: value', with no spaces in the name");
    if (std::ranges::any_of(header.value, [](unsigned char c) { return c < ' ' && c != '\t'; }))
        return fail(QString("the value of %1 holds a line break or another control character").arg(header.name));
    return header;
}

Result<> addHeader(Headers& headers, const QString& line, const QProcessEnvironment& environment)
{
    return expandVariables(line, environment).and_then(parseHeader).transform([&headers](const Header& header) {
        std::erase_if(headers, [&header](const Header& old) { return old.isNamed(header.name); });
        headers.push_back(header);
        std::ranges::for_each(secrets::partsOf(header.name, header.value), log::addSecret);
    });
}

void addMissingHeaders(Headers& headers, const Headers& more)
{
    for (const Header& header : more) {
        if (!hasHeader(headers, header.name))
            headers.push_back(header);
    }
}

Result<QStringList> readHeaderFile(const QString& path)
{
    constexpr qint64 maxHeaderFile = 1 << 20;
    return readFile(path, maxHeaderFile).transform([](const QByteArray& bytes) {
        QStringList lines;
        for (QTextStream text(bytes); !text.atEnd();) {
            const QString line = text.readLine().trimmed();
            lines += line.startsWith('#') ? QString() : line;
        }
        return lines;
    });
}

Result<Headers> resolveHeaders(const Options& options, Headers headers)
{
    if (options.headers.isEmpty() && options.headerFile.isEmpty())
        return headers;
    const QProcessEnvironment environment = environmentFor(options);
    if (!options.headerFile.isEmpty()) {
        const auto lines = readHeaderFile(options.headerFile);
        if (!lines)
            return fail("--header-file: " + lines.error());
        for (qsizetype number = 1; number <= lines->size(); ++number) {
            const QString& line = lines->at(number - 1);
            if (line.isEmpty())
                continue;
            if (const auto added = addHeader(headers, line, environment); !added)
                return fail(QString("%1, line %2: %3").arg(options.headerFile, QString::number(number), added.error()));
        }
    }
    for (const QString& line : options.headers) {
        if (const auto added = addHeader(headers, line, environment); !added)
            return fail("--header: " + added.error());
    }
    return headers;
}

} // namespace bk
