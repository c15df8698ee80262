// One configured server, and its form in the settings file and on the control socket.
#pragma once

#include "base/settings/Options.h"

#include <QJsonObject>

namespace bk {

/// Exactly one of `url`, `command` and `manifest` is set.
struct Entry {
    QString name;
    /// What the user wants. What is so is the State in a status.
    bool enabled = true;
    QString url;
    QStringList command;
    QString manifest;
    Options options;
    /// Fields and options that this release does not know, kept so that saving loses nothing.
    QJsonObject unknownFields;
    QJsonObject unknownOptions;

    Kind kind() const;
    /// Whether the Supervisor runs a worker for it.
    bool hasWorker() const;
    /// The entry less its switch and its policy. When this changes, the server is reconnected or restarted.
    Entry withoutPolicy() const;
    /// What it leads to, without secrets: a URL, a program's name or a manifest.
    QString target() const;
    /// How errors name the server: its name and target, or the target alone for a relay that has no entry.
    QString label() const;

    /// Checks the target and that each option suits it.
    Result<> check() const;
    /// Has the log mask the secret parts of the entry's URL, commands and variables.
    void hideSecrets() const;

    QJsonObject toJson() const;
    static Result<Entry> fromJson(QJsonObject json);

    bool operator==(const Entry&) const = default;
};

Result<> checkEntryName(const QString& name);

/// Makes the program, and arguments that are relative paths from `folder`, absolute. A bare name is left to PATH.
QStringList withAbsolutePaths(QStringList command, const QString& folder = {});

} // namespace bk
