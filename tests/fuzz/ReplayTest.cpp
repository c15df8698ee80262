// Runs each target on its seeds, among which is every input that ever showed a fault.
#include "tests/fuzz/Targets.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class ReplayTest : public QObject {
    Q_OBJECT
private slots:
    void aSeedKeepsEveryPromise_data();
    void aSeedKeepsEveryPromise();
};

void ReplayTest::aSeedKeepsEveryPromise_data()
{
    QTest::addColumn<size_t>("target");
    QTest::addColumn<QByteArray>("input");
    for (size_t target = 0; target < fuzz::targets.size(); ++target) {
        const char* name = fuzz::targets.at(target).name;
        const QFileInfoList seeds = QDir(QDir(FUZZ_SEEDS).filePath(name)).entryInfoList(QDir::Files);
        QVERIFY2(!seeds.isEmpty(), name);
        for (const QFileInfo& seed : seeds)
            QTest::addRow("%s/%s", name, qPrintable(seed.fileName())) << target << bytesOf(seed.filePath());
    }
}

void ReplayTest::aSeedKeepsEveryPromise()
{
    QFETCH(const size_t, target);
    QFETCH(const QByteArray, input);
    fuzz::targets.at(target).check(input);
}

const Suite<ReplayTest> replaySuite;

} // namespace bk::test

#include "ReplayTest.moc"
