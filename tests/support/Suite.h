// Lets one test program hold several Qt Test suites.
#pragma once

#include <QObject>

#include <memory>
#include <vector>

namespace bk::test {

using SuiteFactory = std::unique_ptr<QObject> (*)();
std::vector<SuiteFactory>& suites();

/// `const Suite<FooTest> fooSuite;` at namespace scope adds FooTest to the program.
template <class Tests>
struct Suite {
    Suite()
    {
        suites().push_back([]() -> std::unique_ptr<QObject> { return std::make_unique<Tests>(); });
    }
};

/// Runs every suite in a scratch HOME. A first argument that names a suite picks it, and the rest go to Qt Test.
int runSuites(QStringList arguments);

/// The path of a program that this build made.
QString builtProgram(const QString& name);

} // namespace bk::test
