bk_library(cli cli ipc CLI11::CLI11)
bk_library(commands commands cli)
target_link_libraries(commands PRIVATE clients demo relay supervisor)

add_executable(bridgekeeper main.cpp)
target_link_libraries(bridgekeeper PRIVATE commands)
