#include "ui/Phrases.h"

#include "base/platform/Paths.h"

#include <QDateTime>
#include <QDir>
#include <QLocale>

namespace bk::ui {

QString clockText(WallTime time)
{
    const QDateTime local = QDateTime::fromMSecsSinceEpoch(time.time_since_epoch().count());
    return QLocale().toString(local, local.date() == QDate::currentDate() ? u"HH:mm:ss" : u"d MMM HH:mm");
}

QString callTimeText(std::chrono::microseconds time)
{
    const double milliseconds = std::chrono::duration<double, std::milli>(time).count();
    const double figure = time < 1s ? milliseconds : milliseconds / 1000;
    const bool isWhole = figure >= 10 || qRound(figure * 10) % 10 == 0;
    return QLocale().toString(figure, 'f', isWhole ? 0 : 1) + (time < 1s ? " ms" : " s");
}

QString signInAdvice(const QUrl& page)
{
    return QObject::tr("Sign in with your browser. If none opens, visit %1").arg(page.toString(QUrl::FullyEncoded));
}

QString shortPath(const QString& path)
{
    const QString home = paths::userHome();
    return QDir::toNativeSeparators(path.startsWith(home + '/') ? '~' + path.sliced(home.size()) : path);
}

} // namespace bk::ui
