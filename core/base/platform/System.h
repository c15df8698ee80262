// The system that this program was built for, as a value, so that the rules of each can be tested on any.
#pragma once

#include <QtGlobal>

namespace bk {

enum class System { Linux, MacOs, Windows };

#if defined(Q_OS_WIN)
inline constexpr System thisSystem = System::Windows;
#elif defined(Q_OS_MACOS)
inline constexpr System thisSystem = System::MacOs;
#else
inline constexpr System thisSystem = System::Linux;
#endif

/// Ends the name of a program's file.
inline constexpr const char* programSuffix = thisSystem == System::Windows ? ".exe" : "";

} // namespace bk
