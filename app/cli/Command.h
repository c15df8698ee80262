// What a subcommand declares, and what it is given when it runs.
#pragma once

#include "base/settings/Entry.h"

#include <map>
#include <vector>

namespace bk::cli {

enum class Exit { Done = 0, Failed = 1, Usage = 2, NoSupervisor = 3 };

/// A positional (`NAME`) or a flag (`--json`, `-f,--follow`).
struct Parameter {
    enum class Takes { Nothing, Value, OptionalValue, Values };

    const char* name;
    const char* help;
    Takes takes = Takes::Value;
};

inline constexpr Parameter entryName{"NAME", "The entry"};

struct Arguments {
    /// By the name that the Parameter has.
    std::map<QString, QStringList> given;
    /// The relay options among the flags, each with one value.
    std::vector<std::pair<const Option*, QString>> options;
    /// What follows `--`.
    QStringList program;

    bool has(const QString& name) const { return given.contains(name); }
    QStringList values(const QString& name) const { return has(name) ? given.at(name) : QStringList(); }
    QString value(const QString& name) const { return values(name).value(0); }

    Result<> applyTo(Options& target) const;
    /// Completes an entry from the flags and their environment fallbacks, and checks it.
    Result<Entry> complete(Entry entry) const;
};

struct Command {
    const char* name;
    /// Empty for a command that only Bridgekeeper itself runs.
    const char* summary;
    std::vector<Parameter> parameters;
    Exit (*run)(const Arguments&);
    /// It takes the relay options that suit these kinds.
    Kinds options = {};
    bool takesProgram = false;
};

/// Writes a line to stdout.
void print(const QString& line);
/// Writes a line to stderr.
void warn(const QString& line);
/// Writes the error to stderr and returns `code`.
Exit refuse(const QString& error, Exit code = Exit::Failed);
/// Prints `success`, or the error.
Exit conclude(const Result<>& result, const QString& success);

/// Runs the event loop until someone calls leave().
Exit runEventLoop();
void leave(Exit code);

} // namespace bk::cli
