# Which compilers may build the project, and how the programs get their C++ runtime.

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # No MinGW cross-compiler is newer than GCC 15.
    if(WIN32)
        set(oldest_gcc 15)
    else()
        set(oldest_gcc 16)
    endif()
    if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS oldest_gcc)
        message(FATAL_ERROR "GCC ${oldest_gcc} or later is needed, and ${CMAKE_CXX_COMPILER} is "
                            "${CMAKE_CXX_COMPILER_VERSION}. docs/install.md says how to get it.")
    endif()
    if(LINUX)
        # The system's libstdc++ may be older than the compiler's, so each program brings its own. That copy is hidden
        # from Qt, which uses the system's. libgcc stays shared, because exceptions need one unwinder in a process.
        add_link_options(-static-libstdc++ LINKER:--exclude-libs,ALL LINKER:--gc-sections)
    endif()
endif()
