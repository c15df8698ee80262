// Finds the user's session bus, which a client that starts us seldom names. It never starts one.
#pragma once

#include <QProcessEnvironment>

namespace bk::sessionBus {

inline constexpr const char* variable = "DBUS_SESSION_BUS_ADDRESS";

/// The addresses worth trying, best first: our own, that of `knownSocket`, and that of the usual socket.
QStringList likelyAddresses(const QString& knownSocket);
/// The address that `environment` gives, or none when it would launch a bus or leave this machine.
QStringList addressesIn(const QProcessEnvironment& environment);

/// The socket file behind an address. Empty for an abstract socket, whose name anyone may take once it is free.
QString socketOf(const QString& address);

} // namespace bk::sessionBus
