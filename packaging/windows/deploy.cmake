# Runs during an install: copies Qt's plugins and every DLL beside the programs. Takes `windeployqt` and `dll_folders`.

get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}" ABSOLUTE)
set(folder "$ENV{DESTDIR}${prefix}")

if(NOT windeployqt)
    message(FATAL_ERROR "windeployqt was not found. Configure with -DWINDEPLOYQT=<its path>.")
endif()
execute_process(COMMAND "${windeployqt}" --no-libraries --no-translations --no-opengl-sw --no-system-d3d-compiler
                        "${folder}/bridgekeeper-tray.exe"
                COMMAND_ERROR_IS_FATAL ANY)

# libcurl is loaded on first use, so no program names it.
find_file(libcurl libcurl-4.dll PATHS ${dll_folders} NO_DEFAULT_PATH NO_CACHE REQUIRED)
file(GLOB programs "${folder}/bridgekeeper*.exe")
file(GLOB plugins "${folder}/*/*.dll")
set(CMAKE_GET_RUNTIME_DEPENDENCIES_PLATFORM windows+pe)
set(CMAKE_GET_RUNTIME_DEPENDENCIES_TOOL objdump)
# What is in none of the folders, or in system32, belongs to Windows.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} MODULES ${plugins} "${libcurl}" DIRECTORIES ${dll_folders}
     PRE_EXCLUDE_REGEXES "^(api|ext)-ms-" POST_EXCLUDE_REGEXES "[Ss]ystem32"
     RESOLVED_DEPENDENCIES_VAR dlls UNRESOLVED_DEPENDENCIES_VAR left CONFLICTING_DEPENDENCIES_PREFIX twice)
file(INSTALL ${dlls} "${libcurl}" DESTINATION "${prefix}")
if(left)
    message(STATUS "Left to Windows: ${left}")
endif()
