// Whether the system keychain can be used. Only `bridgekeeper-keychain` links this, since on Linux it needs D-Bus.
#pragma once

namespace bk {

enum class KeychainCondition { Open, Locked, Absent };

KeychainCondition keychainCondition();

} // namespace bk
