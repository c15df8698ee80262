# Each library links only those above it. None links a GUI library.

# base: what every program needs.
bk_library(secrets base/secrets Qt6::Core)
bk_library(platform base/platform secrets)
bk_library(protocol base/protocol platform simdjson::simdjson)
bk_library(settings base/settings protocol)
bk_library(ipc base/ipc settings)

# relay: the request, the chain of filters and the session, on an injected clock.
bk_library(relay relay ipc)

# transport: the ways to a client and to a server.
bk_library(downstream transport/downstream relay)
bk_library(http_client transport/http settings)
target_include_directories(http_client SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
bk_library(http_server transport/server platform Qt6::Network)
bk_library(upstream transport/upstream relay http_client)
bk_library(oauth transport/oauth upstream http_server)
bk_library(adapter transport/adapter upstream)

# manage: entries, their processes and clients' configs.
bk_library(worker manage/worker adapter downstream oauth)
bk_library(clients manage/clients protocol)
bk_library(adoption manage/adoption clients settings)
bk_library(supervisor manage/supervisor ipc clients)
bk_library(doctor manage/doctor worker clients)
bk_library(probe manage/probe ipc)
bk_library(demo manage/demo http_server protocol)

qt_add_resources(manifest_resources ${PROJECT_SOURCE_DIR}/resources/manifests.qrc OPTIONS --no-compress)
target_sources(adapter PRIVATE ${manifest_resources})
target_link_libraries(adapter PRIVATE valijson)
target_link_libraries(http_server PRIVATE Boost::headers)
# toml++ is used as headers only: its shared library would pass streams and exceptions between two C++ runtimes.
target_include_directories(clients SYSTEM PRIVATE
    $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)

# The files in base/platform/ itself are portable. Its folders hold what each system does in its own way.
if(WIN32)
    set(system_folders windows fallback)
    add_library(program_manifest OBJECT base/platform/windows/Program.rc)
    set_target_properties(program_manifest PROPERTIES AUTOMOC OFF)
    add_dependencies(platform program_manifest)
    target_link_libraries(platform PUBLIC iphlpapi userenv ws2_32 INTERFACE $<TARGET_OBJECTS:program_manifest>)
elseif(APPLE)
    set(system_folders posix macos fallback)
else()
    set(system_folders posix linux)
endif()
list(JOIN system_folders "|" system_folders)
get_target_property(sources platform SOURCES)
list(FILTER sources INCLUDE REGEX "/platform/((${system_folders})/)?[^/]+$")
set_target_properties(platform PROPERTIES SOURCES "${sources}")

add_library(keychain_condition STATIC)
if(LINUX)
    find_package(Qt6 REQUIRED COMPONENTS DBus)
    target_sources(keychain_condition PRIVATE base/platform/keychain/SecretService.cpp)
    target_link_libraries(keychain_condition PRIVATE Qt6::DBus)
else()
    target_sources(keychain_condition PRIVATE base/platform/keychain/BuiltIn.cpp)
endif()

set_source_files_properties(base/platform/Program.cpp PROPERTIES COMPILE_DEFINITIONS BRIDGEKEEPER_VERSION="${PROJECT_VERSION}")
