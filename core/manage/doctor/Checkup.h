// What the Doctor finds, about an entry or about a client's config.
#pragma once

#include <QStringList>

#include <vector>

namespace bk {

struct Finding {
    QString problem;
    QString fix;
};

struct Checkup {
    /// An entry, a client or the settings file.
    QString subject;
    /// What to say when there are no findings.
    QString verdict;
    std::vector<Finding> findings;
};

/// The relative paths among a command's words, which depend on the folder that a client happens to start in.
QStringList relativePathsIn(const QStringList& command);

} // namespace bk
