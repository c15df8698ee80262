# What every target shares: warnings, Qt settings, the precompiled header, and one target for each folder.

# Designated initialisers leave fields at their defaults on purpose.
set(warnings -Wall -Wextra -Wpedantic -Wnon-virtual-dtor -Woverloaded-virtual -Wno-missing-field-initializers
             $<$<BOOL:${BRIDGEKEEPER_WERROR}>:-Werror>)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${warnings}>")
if(WIN32)
    # Windows 10, room for a unity batch's sections, and the stack that the other systems give.
    add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN)
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj>)
    add_link_options(LINKER:--stack,8388608)
endif()
add_compile_definitions(QT_DISABLE_DEPRECATED_BEFORE=0x060400 QT_NO_FOREACH QT_NO_CAST_TO_ASCII)
add_link_options($<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/core)

# bk_precompile(NAME) makes the precompiled header of this folder's targets and of those below it. GCC
# takes one only with the optimisation flags that it was made with.
function(bk_precompile name)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/${name}.cpp CONTENT "")
    add_library(${name} OBJECT ${PROJECT_BINARY_DIR}/${name}.cpp)
    target_link_libraries(${name} PRIVATE Qt6::Core)
    set_target_properties(${name} PROPERTIES AUTOMOC OFF)
    target_precompile_headers(${name} PRIVATE
        <QCoreApplication> <QDateTime> <QDir> <QHash> <QJsonArray> <QJsonDocument> <QJsonObject> <QLoggingCategory>
        <QPointer> <QProcess> <QRegularExpression> <QTimer> <QUrl>
        <algorithm> <chrono> <deque> <expected> <functional> <list> <map> <memory> <optional> <random> <ranges> <set>
        <unordered_map> <variant> <vector>)
    set(precompiled ${name} PARENT_SCOPE)
endfunction()
bk_precompile(precompiled)

# bk_use_precompiled(NAME) gives a target the precompiled header, unless the preset has turned those off.
function(bk_use_precompiled name)
    if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
        target_precompile_headers(${name} REUSE_FROM ${precompiled})
    endif()
endfunction()

# bk_library(NAME FOLDER [LIBRARY...]) builds every source in FOLDER and below it.
function(bk_library name folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    add_library(${name} STATIC ${sources})
    target_link_libraries(${name} PUBLIC ${ARGN})
    bk_use_precompiled(${name})
endfunction()
