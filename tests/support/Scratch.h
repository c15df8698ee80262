// An empty home folder for one test, and the files and results that tests look at in it.
#pragma once

#include "base/platform/Files.h"
#include "base/platform/Paths.h"

#include <QFile>
#include <QTemporaryDir>

namespace bk::test {

/// HOME points here while it lives.
class ScratchHome {
public:
    ScratchHome() { qputenv(paths::userHomeVariable, QFile::encodeName(folder_.path())); }
    ~ScratchHome() { qputenv(paths::userHomeVariable, previous_); }

    QString path(const QString& name) const { return folder_.filePath(name); }

private:
    QByteArray previous_ = qgetenv(paths::userHomeVariable);
    QTemporaryDir folder_;
};

inline void putFile(const QString& path, const QByteArray& bytes)
{
    if (const auto written = writePrivateFile(path, bytes); !written)
        qFatal("%s", qPrintable(written.error()));
}

inline QByteArray bytesOf(const QString& path)
{
    return readFile(path, 1 << 30).value_or("(no file)");
}

/// As in 0600.
inline QString modeOf(const QString& path)
{
    const int bits = QFile::permissions(path).toInt();
    return QString("0%1%2%3").arg(bits >> 12 & 7).arg(bits >> 4 & 7).arg(bits & 7);
}

/// Empty for a success.
template <class T>
QString errorOf(const Result<T>& result)
{
    return result ? QString() : result.error();
}

} // namespace bk::test

/// Shows the whole text when it lacks the part.
#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const QString& whole = (text);                                                                                 \
        QVERIFY2(whole.contains(part), qPrintable(whole));                                                             \
    } while (false)
