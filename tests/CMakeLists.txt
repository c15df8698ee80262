find_package(rapidcheck REQUIRED)

bk_library(test_support support ipc loopback Qt6::Test rapidcheck)
target_compile_definitions(test_support PRIVATE BRIDGEKEEPER_PROGRAMS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

# bk_test(FOLDER [LIBRARY...]) builds the suites in FOLDER into one program, which runs them all or the one named.
function(bk_test folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    add_executable(${folder}_test ${sources})
    target_link_libraries(${folder}_test PRIVATE test_support ${ARGN})
    target_precompile_headers(${folder}_test REUSE_FROM precompiled)
    target_compile_options(${folder}_test PRIVATE -fPIC)
    set_target_properties(${folder}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_test(NAME ${folder} COMMAND ${folder}_test)
    set_tests_properties(${folder} PROPERTIES TIMEOUT 900)
endfunction()

bk_test(protocol)
bk_test(loopback)
bk_test(settings)
bk_test(clients clients)
bk_test(commands)
add_dependencies(commands_test bridgekeeper)
