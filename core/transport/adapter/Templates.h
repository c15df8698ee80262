// The three kinds of placeholder in a manifest: ${VAR} in its strings, {"$arg": "x"} in params, and {x} in a resource's
// URI. Each error starts with `place`.
#pragma once

#include "base/protocol/Json.h"

#include <QProcessEnvironment>

#include <functional>

namespace bk {

/// Expands the variables in `text`, whose values the log masks from now on.
Result<QString> expandSecrets(const QString& text, const QString& place, const QProcessEnvironment& environment);

/// Gives params for the arguments. Variables are expanded beforehand, so an argument is never searched for them.
using ParamsTemplate = std::function<Json(const Json::Members& arguments)>;
/// `properties` are those of the tool's schema, which each `$arg` must name.
Result<ParamsTemplate> compileParams(const Json& params, const Json::Members& properties, const QString& place,
                                     const QProcessEnvironment& environment);

/// Gives arguments for a URI that matches.
using UriTemplate = std::function<std::optional<Json>(const QString& uri)>;
Result<UriTemplate> compileUriTemplate(const QString& text, const Json& inputSchema, const QString& place);

} // namespace bk
