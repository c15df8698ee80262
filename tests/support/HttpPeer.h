// Speaks HTTP by hand, for requests that no HTTP library would send.
#pragma once

#include <QByteArray>

namespace bk::test {

/// Sends `bytes` to a port of 127.0.0.1, and returns all that comes back until the server closes the connection.
QByteArray converse(int port, const QByteArray& bytes);

/// The status of the first response.
int statusOf(const QByteArray& responses);

} // namespace bk::test
