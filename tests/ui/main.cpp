// The widgets need a QApplication, which runs here with no display and therefore no tray.
#include "tests/support/Suite.h"

#include <QApplication>

int main(int argc, char** argv)
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    // These would lead out of a scratch HOME.
    for (const char* variable : {"BRIDGEKEEPER_HOME", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"})
        qunsetenv(variable);
    const QApplication application(argc, argv);
    return bk::test::runSuites(QApplication::arguments());
}
