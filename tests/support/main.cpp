// The main of every test program that does not bring its own.
#include "tests/support/Suite.h"

#include <QCoreApplication>

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    return bk::test::runSuites(QCoreApplication::arguments());
}
