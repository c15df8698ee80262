# The protections that distributions ask of a package. Every release build has them, so the tests run what is shipped.

if(LINUX AND CMAKE_BUILD_TYPE STREQUAL "Release")
    add_compile_options(-fstack-protector-strong -fstack-clash-protection)
    # Some compilers and packagers choose a level themselves, and a second definition is a warning.
    include(CheckCXXSourceCompiles)
    set(CMAKE_REQUIRED_FLAGS -O2)
    check_cxx_source_compiles("int main() { return _FORTIFY_SOURCE; }" BRIDGEKEEPER_FORTIFIED_ALREADY)
    unset(CMAKE_REQUIRED_FLAGS)
    if(NOT BRIDGEKEEPER_FORTIFIED_ALREADY)
        add_compile_definitions(_FORTIFY_SOURCE=2)
    endif()
    add_link_options(LINKER:-z,relro,-z,now)
endif()
