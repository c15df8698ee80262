// Makes very large buffers cheap to fill.
#pragma once

#include <QByteArray>

namespace bk {

/// Gives the buffer room for `size` bytes, doubling as it grows. From 32 MiB on, asks for huge pages: faulting in
/// ordinary ones would take longer than all the work on the bytes.
void makeRoom(QByteArray& buffer, qsizetype size);

} // namespace bk
