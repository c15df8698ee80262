// HTTP headers as users give them, in flags and files. No error here quotes a header's value.
#pragma once

#include "base/settings/Options.h"

#include <QProcessEnvironment>

#include <vector>

namespace bk {

struct Header {
    QByteArray name;
    QByteArray value;

    bool isNamed(QByteArrayView other) const { return name.compare(other, Qt::CaseInsensitive) == 0; }
    bool operator==(const Header&) const = default;
};
using Headers = std::vector<Header>;

bool hasHeader(const Headers& headers, QByteArrayView name);

/// Whether `name` is a token, as HTTP requires of a header's name.
bool isHeaderName(const QByteArray& name);
Result<Header> parseHeader(const QString& line);

/// Expands the variables in `line` and adds it, in place of a header of the same name. The log masks the
/// secret parts of its value.
Result<> addHeader(Headers& headers, const QString& line, const QProcessEnvironment& environment);
/// Adds those of `more` whose names are not there yet.
void addMissingHeaders(Headers& headers, const Headers& more);
/// The file's lines, with no variable expanded. A comment becomes an empty line.
Result<QStringList> readHeaderFile(const QString& path);
/// `headers`, then those of --header-file, then those of --header.
Result<Headers> resolveHeaders(const Options& options, Headers headers = {});

} // namespace bk
