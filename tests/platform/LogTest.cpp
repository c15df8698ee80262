#include "base/platform/Log.h"

#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class LogTest : public QObject {
    Q_OBJECT
private slots:
    void aSecretThatContainsAnotherIsMaskedWhole();
    void onlyTokensLongOutOfUseAreForgotten();
};

void LogTest::aSecretThatContainsAnotherIsMaskedWhole()
{
    log::addSecret("sesame");
    log::addSecret("open-sesame-now");
    QCOMPARE(log::masked("say open-sesame-now"), "say ***");
}

void LogTest::onlyTokensLongOutOfUseAreForgotten()
{
    log::addSecret("from-a-header");
    log::addToken("from-a-header");
    log::addToken("expired");
    for (int refresh = 0; refresh < 1000; ++refresh) {
        log::addToken(QString("access-%1.").arg(refresh));
        log::addToken("refresh-token");
    }
    QCOMPARE(log::masked("from-a-header refresh-token access-999. expired"), "*** *** *** expired");
}

const Suite<LogTest> logSuite;

} // namespace bk::test

#include "LogTest.moc"
