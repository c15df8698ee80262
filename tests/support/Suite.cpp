#include "tests/support/Suite.h"

#include "base/platform/Paths.h"
#include "base/platform/Program.h"

#include <QTemporaryDir>
#include <QTest>

namespace bk::test {

std::vector<SuiteFactory>& suites()
{
    static std::vector<SuiteFactory> factories;
    return factories;
}

int runSuites(QStringList arguments)
{
    const QTemporaryDir home;
    qputenv(paths::userHomeVariable, QFile::encodeName(home.path()));
    qunsetenv(paths::homeVariable);
    // Each of these would lead a test to the developer's own client config.
    for (const char* variable : {"APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "FLATPAK_XDG_CONFIG_HOME",
                                 "CLAUDE_CONFIG_DIR", "VSCODE_PORTABLE", "VSCODE_APPDATA", "GEMINI_CLI_HOME",
                                 "CODEX_HOME", "CLINE_MCP_SETTINGS_PATH", "CLINE_DATA_DIR", "CLINE_DIR"})
        qunsetenv(variable);
    // A scratch HOME does not hide the user's own keychain.
    qputenv("BRIDGEKEEPER_NO_KEYCHAIN", "1");
    // RapidCheck would otherwise pick a new seed for each run.
    if (!qEnvironmentVariableIsSet("RC_PARAMS"))
        qputenv("RC_PARAMS", "seed=1 max_success=300");
    program::prepare();

    const QString wanted = arguments.value(1).endsWith("Test") ? arguments.takeAt(1) : QString();
    int ran = 0;
    int failures = 0;
    for (const SuiteFactory make : suites()) {
        const auto suite = make();
        if (wanted.isEmpty() || QString(suite->metaObject()->className()).section("::", -1) == wanted) {
            failures += QTest::qExec(suite.get(), arguments);
            ++ran;
        }
    }
    return ran > 0 && failures == 0 ? 0 : 1;
}

QString builtProgram(const QString& name)
{
    return BRIDGEKEEPER_PROGRAMS "/" + name + programSuffix;
}

} // namespace bk::test
