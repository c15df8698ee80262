#include "manage/doctor/Checkup.h"

#include <QDir>

namespace bk {

QStringList relativePathsIn(const QStringList& command)
{
    QStringList paths;
    for (const QString& word : command) {
        const bool isProgram = &word == command.data();
        const QString path = QDir::fromNativeSeparators(word);
        if (path.startsWith("./") || path.startsWith("../")
            || (isProgram && path.contains('/') && QDir::isRelativePath(path)))
            paths += word;
    }
    return paths;
}

} // namespace bk
