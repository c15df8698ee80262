// One member of an object or table, as a config's text has it.
#pragma once

#include "base/protocol/Json.h"

namespace bk::clients {

struct WrittenMember {
    std::string key;
    Json value;
    QByteArray source;
    qsizetype offset = 0;
};

} // namespace bk::clients
