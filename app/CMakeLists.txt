bk_library(cli cli ipc CLI11::CLI11)
bk_library(commands commands cli)
target_link_libraries(commands PRIVATE adapter adoption clients demo doctor oauth probe supervisor worker)

add_executable(bridgekeeper main.cpp)
target_link_libraries(bridgekeeper PRIVATE commands)

add_executable(bridgekeeper-keychain keychain.cpp)
target_link_libraries(bridgekeeper-keychain PRIVATE keychain_condition platform qt6keychain)
add_dependencies(bridgekeeper bridgekeeper-keychain)

add_executable(bridgekeeper-tray WIN32 tray.cpp)
target_link_libraries(bridgekeeper-tray PRIVATE cli ui)
# The Supervisor's workers are `bridgekeeper` processes.
add_dependencies(bridgekeeper-tray bridgekeeper)
