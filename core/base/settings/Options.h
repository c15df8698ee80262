// The options of a relay. Each is defined once, in optionTable(): its flag, help text, settings field and
// environment variable all come from there.
#pragma once

#include "base/platform/Time.h"

#include <QFlags>
#include <QStringList>

#include <optional>
#include <span>
#include <variant>

namespace bk {

/// What stands behind an entry.
enum class Kind { Bridge = 1, Local = 2, Adapter = 4 };
Q_DECLARE_FLAGS(Kinds, Kind)
Q_DECLARE_OPERATORS_FOR_FLAGS(Kinds)

enum class Transport { Auto, Http, Sse };

inline constexpr Duration defaultRetryInterval = 5s;

/// Only what the user chose: an unset option follows the default of the release that runs it.
struct Options {
    std::optional<Duration> initialRetryInterval;
    std::optional<Duration> maxDisconnectedTime;
    std::optional<Duration> maxWait;
    std::optional<Duration> requestTimeout;
    std::optional<qint64> maxResultBytes;
    QString profile;
    QStringList headers;
    QString headerFile;
    Transport transport = Transport::Auto;
    bool allowHttp = false;
    QString caFile;
    QString clientId;
    QString clientSecretFile;
    QString clientMetadataUrl;
    QString scope;
    QString callbackPort;
    QString issuer;
    QString resource;
    QStringList authorizeParams;
    QStringList ignoredTools;
    QStringList environment;
    QString folder;
    QString launch;
    bool lazy = false;
    std::optional<Duration> idleStop;
    bool shared = false;

    Duration retryInterval() const { return initialRetryInterval.value_or(defaultRetryInterval); }

    bool operator==(const Options&) const = default;
};

struct Option {
    using Field = std::variant<std::optional<Duration> Options::*, std::optional<qint64> Options::*, bool Options::*,
                               Transport Options::*, QString Options::*, QStringList Options::*>;
    /// Checks a value and returns the form in which it is stored.
    using Check = Result<QString> (*)(const QString&);

    const char* name;
    const char* valueName;
    const char* help;
    Kinds kinds;
    Field field;
    Check check = nullptr;
    /// For a list of `key<separator>value`: a new item replaces that of the same key, and values are secret.
    char separator = 0;

    bool isSwitch() const { return std::holds_alternative<bool Options::*>(field); }
    bool isList() const { return std::holds_alternative<QStringList Options::*>(field); }
    /// Whether a change applies to running sessions. Any other option is part of the target, and restarts them.
    bool isPolicy() const;
    /// The variable that a timing or size option falls back to; empty for all others.
    QString variable() const;

    /// Sets the option, or adds to a list. A switch takes `true` or `false`. The error names the flag.
    Result<> assign(Options& options, const QString& value) const;
    void reset(Options& options) const;
    /// What assign() would take to get here; empty when the option is unset.
    QStringList values(const Options& options) const;
};

std::span<const Option> optionTable();
/// Null for an unknown name.
const Option* findOption(const QString& name);

/// Fills unset timing and size options from their MCP_BRIDGE_* variables.
Result<> applyEnvironment(Options& options);

} // namespace bk
