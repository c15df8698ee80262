# Tests start the programs with a bare environment, and seldom read their stderr or see how they end. So each program
# is built to write its sanitizer reports to one folder, and a last test fails if there are any.
set(reports ${PROJECT_BINARY_DIR}/sanitizer-reports)
file(MAKE_DIRECTORY ${reports})
file(CONFIGURE OUTPUT sanitizer_options.cpp @ONLY CONTENT [[
#pragma GCC visibility push(default)
extern "C" const char* __asan_default_options() { return "log_path='@reports@/report':handle_abort=1"; }
extern "C" const char* __ubsan_default_options() { return "log_path='@reports@/report':print_stacktrace=1"; }
]])
add_library(sanitizer_options OBJECT ${CMAKE_CURRENT_BINARY_DIR}/sanitizer_options.cpp)
set_target_properties(sanitizer_options PROPERTIES AUTOMOC OFF)
foreach(program bridgekeeper bridgekeeper-keychain bridgekeeper-tray scripted_server)
    target_sources(${program} PRIVATE $<TARGET_OBJECTS:sanitizer_options>)
endforeach()

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES FIXTURES_REQUIRED reports)
add_test(NAME forget-reports COMMAND find ${reports} -type f -delete)
add_test(NAME no-reports COMMAND find ${reports} -type f -print -exec cat {} +)
set_tests_properties(forget-reports PROPERTIES FIXTURES_SETUP reports)
set_tests_properties(no-reports PROPERTIES FIXTURES_CLEANUP reports FAIL_REGULAR_EXPRESSION ".")
