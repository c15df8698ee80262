# Each library links only those above it. None links a GUI library.
bk_library(platform platform Qt6::Core tl::expected)
bk_library(protocol protocol platform simdjson::simdjson)
bk_library(settings settings protocol)
bk_library(ipc ipc settings)
bk_library(clients clients protocol)
bk_library(loopback loopback platform Qt6::Network)
bk_library(demo demo loopback protocol)

set_source_files_properties(platform/Program.cpp PROPERTIES COMPILE_DEFINITIONS BRIDGEKEEPER_VERSION="${PROJECT_VERSION}")
