# Gives the programs their icon and version, and installs the DLLs that they need beside them.

enable_language(RC)
foreach(program IN LISTS programs)
    configure_file(${packaging}/windows/program.rc.in ${program}.rc @ONLY)
    target_sources(${program} PRIVATE ${PROJECT_BINARY_DIR}/${program}.rc)
endforeach()

set(qt_programs ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_BINS})
find_program(WINDEPLOYQT NAMES windeployqt6 windeployqt HINTS ${qt_programs})
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_programs)
set(BRIDGEKEEPER_DLL_FOLDERS ${qt_programs} ${compiler_programs} CACHE STRING "Where an install looks for DLLs")
install(CODE "
    set(windeployqt [[${WINDEPLOYQT}]])
    set(dll_folders [[${BRIDGEKEEPER_DLL_FOLDERS}]])
    set(CMAKE_GET_RUNTIME_DEPENDENCIES_COMMAND [[${CMAKE_OBJDUMP}]])")
install(SCRIPT ${packaging}/windows/deploy.cmake)
