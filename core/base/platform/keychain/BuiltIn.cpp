// macOS and Windows always have a keychain, which the login opens.
#include "base/platform/keychain/Condition.h"

namespace bk {

KeychainCondition keychainCondition()
{
    return KeychainCondition::Open;
}

} // namespace bk
