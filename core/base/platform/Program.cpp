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
        // A client, and the Supervisor that it starts, may have no PATH to speak of, but run us by the link's name.
        for (const QString& name :
             {QStandardPaths::findExecutable("bridgekeeper"), QCoreApplication::arguments().value(0)}) {
            const QFileInfo link(name);
            if (link.isAbsolute() && link.isSymLink() && link.exists()
                && link.canonicalFilePath() == QFileInfo(beside).canonicalFilePath())
                return link.absoluteFilePath();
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
