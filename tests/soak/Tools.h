// The three tools that every server of the soak offers, what each must return, and the ledger of the writes that ran.
#pragma once

#include "base/protocol/Json.h"

#include <map>

namespace bk::soak {

/// `read` and `write` return a receipt, and `records` returns `count` records. `id` is unique in the run.
Json toolList();
Json receiptOf(const QString& server, qint64 id);
Json recordOf(qint64 id, qint64 index);
/// Zero for anything but a number.
qint64 integerOf(const Json& value);

/// Appends to a file in HOME with one system call, so that no death can lose or split a line.
void enterInLedger(qint64 id);
/// How often each write ran.
std::map<qint64, int> readLedger();

} // namespace bk::soak
