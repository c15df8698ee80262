cmake_minimum_required(VERSION 4.4)
# Read by project(), so it must come first.
set(CMAKE_OSX_DEPLOYMENT_TARGET 13.3 CACHE STRING "The oldest macOS to run on")
project(Bridgekeeper VERSION 0.2.0 DESCRIPTION "Keeps MCP clients connected to their servers" LANGUAGES CXX)

include(cmake/Compiler.cmake)

option(BRIDGEKEEPER_TESTS "Build the tests" ON)
option(BRIDGEKEEPER_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_AUTOMOC ON)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Network Widgets Test)
find_package(Qt6Keychain 0.13 REQUIRED)
find_package(CURL 7.88 REQUIRED)
# Version 3 or later. Its package would take a number to mean that minor version alone.
find_package(simdjson REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_package(valijson REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)

include(cmake/PackHardening.cmake)
include(cmake/Targets.cmake)

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
include(cmake/Install.cmake)
include(cmake/Pack.cmake)
if(BRIDGEKEEPER_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
