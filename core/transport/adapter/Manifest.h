// A manifest, checked and ready for use: where a JSON-RPC service is, and which tools and resources stand for it.
#pragma once

#include "base/protocol/Json.h"
#include "base/settings/Headers.h"

#include <QProcessEnvironment>
#include <QUrl>

#include <functional>
#include <optional>
#include <vector>

namespace bk {

/// A JSON-RPC request without its id.
struct RpcCall {
    std::string method;
    /// An object, an array, or no value for a request that has no `params`.
    Json params;
};

struct ManifestTool {
    std::string name;
    /// As `tools/list` gives it.
    Json definition;
    bool isReadOnly = false;
    /// Checks the arguments, of which no value counts as `{}`. The error names the argument.
    std::function<Result<RpcCall>(const Json& arguments)> callFor;
};

struct ManifestResource {
    /// As `resources/templates/list` gives it.
    Json definition;
    std::string mimeType;
    /// The name of one of the manifest's tools.
    std::string tool;
    /// The tool's arguments, not yet checked, or nothing for a URI that does not match the template.
    std::function<std::optional<Json>(const QString& uri)> argumentsFor;
};

struct Manifest {
    static constexpr qint64 maxFile = 4 << 20;

    QString name;
    /// What a model should know of the service; may be empty.
    QString description;
    /// `http` or `https` with a host, `tcp` with a host and a port, or `unix` with an absolute path().
    /// Whether plain text may leave this machine is for the caller to decide.
    QUrl url;
    /// Only with `http` and `https`.
    Headers headers;
    /// The first call on each new connection. Only with `tcp` and `unix`.
    std::optional<RpcCall> login;
    std::optional<qint64> maxResponseBytes;
    std::vector<ManifestTool> tools;
    std::vector<ManifestResource> resources;

    /// Null if there is none of that name.
    const ManifestTool* tool(std::string_view toolName) const;
};

/// `source` is the name of a shipped manifest, or else a path. An error names the file, the place and the cause.
Result<Manifest> loadManifest(const QString& source, const QProcessEnvironment& environment);

/// The same for a file's content. An error names the place and the cause.
Result<Manifest> parseManifest(const QByteArray& bytes, const QProcessEnvironment& environment);

/// `source` in the form that means the same from any folder: a shipped name as it is, a path made absolute.
QString storedManifestSource(const QString& source);

QStringList shippedManifests();

} // namespace bk
