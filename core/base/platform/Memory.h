// Makes very large buffers cheap to fill.
#pragma once

#include <QByteArray>

#include <future>

namespace bk {

/// Gives the buffer room for `size` bytes, doubling as it grows. From 32 MiB on, asks for huge pages: faulting in
/// ordinary ones would take longer than all the work on the bytes.
void makeRoom(QByteArray& buffer, qsizetype size);

/// Has another core fault a very large buffer's room in from its end, while the caller fills it from its start.
/// No byte changes. Destroying the result waits for it.
[[nodiscard]] std::future<void> faultInBackground(QByteArray& buffer);

} // namespace bk
