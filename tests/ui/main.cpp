// The widgets need a QApplication, which runs here with no display and therefore no tray.
#include "tests/support/Suite.h"

#include <QApplication>

int main(int argc, char** argv)
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    return bk::test::runSuites(QApplication::arguments());
}
