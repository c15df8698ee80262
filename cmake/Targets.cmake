# What every target shares: warnings, Qt settings, the precompiled header, and one target for each folder.

# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wnon-virtual-dtor -Woverloaded-virtual -Wno-missing-field-initializers
                    $<$<BOOL:${BRIDGEKEEPER_WERROR}>:-Werror>)
add_compile_definitions(QT_DISABLE_DEPRECATED_BEFORE=0x060400 QT_NO_FOREACH QT_NO_CAST_TO_ASCII)
add_link_options($<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/core)

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/precompiled.cpp CONTENT "")
add_library(precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(precompiled PRIVATE Qt6::Core)
set_target_properties(precompiled PROPERTIES AUTOMOC OFF)
target_precompile_headers(precompiled PRIVATE
    <QCoreApplication> <QDateTime> <QDir> <QHash> <QJsonArray> <QJsonDocument> <QJsonObject> <QLoggingCategory>
    <QPointer> <QProcess> <QRegularExpression> <QTimer> <QUrl>
    <algorithm> <chrono> <deque> <functional> <map> <memory> <optional> <random> <ranges> <set> <unordered_map>
    <variant> <vector>)

# bk_library(NAME FOLDER [LIBRARY...]) builds every source in FOLDER.
function(bk_library name folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    add_library(${name} STATIC ${sources})
    target_link_libraries(${name} PUBLIC ${ARGN})
    target_precompile_headers(${name} REUSE_FROM precompiled)
endfunction()
