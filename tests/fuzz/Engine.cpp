// What libFuzzer calls. `--target=NAME` picks the target; libFuzzer leaves flags with two dashes alone.
#include "base/platform/Program.h"
#include "tests/fuzz/Targets.h"

#include <QCoreApplication>
#include <QLoggingCategory>

namespace {

const bk::fuzz::Target* chosenTarget = nullptr;

} // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv)
{
    new QCoreApplication(*argc, *argv);
    bk::program::prepare();
    QLoggingCategory::setFilterRules("*=false");
    for (const bk::fuzz::Target& target : bk::fuzz::targets) {
        if (QCoreApplication::arguments().contains(QString("--target=") + target.name))
            chosenTarget = &target;
    }
    if (chosenTarget == nullptr)
        qFatal("Name a target, as in --target=lines.");
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size)
{
    chosenTarget->check(QByteArray(data, static_cast<qsizetype>(size)));
    return 0;
}
