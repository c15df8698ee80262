#include "base/platform/Program.h"

#include "base/platform/Native.h"
#include "base/platform/System.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QStandardPaths>

namespace bk::program {

const char* version()
{
    return BRIDGEKEEPER_VERSION;
}

QString path()
{
    static const QString found = [] {
        QString beside = QCoreApplication::applicationDirPath() + "/bridgekeeper" + programSuffix;
        const QString installed = QFileInfo(beside).canonicalFilePath();
        // A client may give us a short PATH, but it starts us by the path that has the link in it.
        const QString invoked = QCoreApplication::arguments().value(0);
        const QString besideInvoked = QFileInfo(invoked).path() + "/bridgekeeper" + programSuffix;
        for (const QString& name : {QStandardPaths::findExecutable("bridgekeeper"), invoked, besideInvoked}) {
            const QFileInfo file(name);
            if (file.exists() && file.canonicalFilePath() == installed && file.absoluteFilePath() != installed)
                return file.absoluteFilePath();
        }
        return beside;
    }();
    return found;
}

QString describeEnd(const QProcess& process)
{
    if (process.error() == QProcess::FailedToStart)
        return "could not be started: " + process.errorString();
    if (process.exitStatus() == QProcess::NormalExit)
        return QString("exited with code %1").arg(process.exitCode());
    if (thisSystem == System::Windows)
        return QString("was ended with status 0x%1").arg(static_cast<quint32>(process.exitCode()), 0, 16);
    return QString("was ended by signal %1").arg(process.exitCode());
}

bool hasDisplay()
{
    return !native::desktopOpeners(QProcessEnvironment::systemEnvironment()).isEmpty()
           || !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

} // namespace bk::program
