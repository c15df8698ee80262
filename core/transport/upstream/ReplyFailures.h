// The failures of a reply that arrived and cannot be passed on, whatever carried it.
#pragma once

#include "relay/Failure.h"

namespace bk {

inline Failure oversizeFailure()
{
    return Failure::maybeRan(ErrorCode::Rejected,
                             QString("the reply is larger than the limit of %1 MiB").arg(maxMessageBytes >> 20));
}

inline Failure unreadableFailure(const QString& why)
{
    return Failure::maybeRan(ErrorCode::Rejected, "its reply cannot be read, because " + why);
}

} // namespace bk
