// The soak's servers, each a process of its own that can be killed and stalled.
#pragma once

#include <QString>

namespace bk::soak {

enum class Transport { Stdio, HttpJson, HttpEvents, JsonRpc };

/// Serves until stdin ends. An HTTP server takes a status from each line there, and turns every request away with
/// it until it reads 200.
int serve(const QString& name, Transport transport, quint16 port);

} // namespace bk::soak
