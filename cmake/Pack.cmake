# What `cpack` makes of an install: a .deb, a disk image or an installer, in build/packages.

set(CPACK_PACKAGE_VENDOR ${authors})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_VERBATIM_VARIABLES ON)

if(APPLE)
    set(CPACK_GENERATOR DragNDrop)
    set(CPACK_SYSTEM_NAME macos-${CMAKE_SYSTEM_PROCESSOR})
    set(CPACK_DMG_VOLUME_NAME Bridgekeeper)
elseif(WIN32)
    set(CPACK_GENERATOR NSIS)
    set(CPACK_MODULE_PATH ${packaging}/windows)
    set(CPACK_NSIS_MUI_ICON ${resources}/icons/bridgekeeper.ico)
    set(CPACK_STRIP_FILES ON)
else()
    set(CPACK_GENERATOR DEB)
    set(CPACK_PRE_BUILD_SCRIPTS ${packaging}/debian/policy.cmake)
    set(CPACK_PACKAGE_DESCRIPTION_FILE ${packaging}/debian/description.txt)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
    # The field demands an address, and the project has none.
    set(CPACK_DEBIAN_PACKAGE_MAINTAINER "${authors} <maintainers@bridgekeeper.invalid>")
    set(CPACK_DEBIAN_PACKAGE_SECTION net)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    # These are loaded at run time, where dpkg-shlibdeps cannot see them: libcurl by us, libsecret by QtKeychain, and
    # the platform plugins by Qt.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libcurl4 (>= 7.88), libsecret-1-0, qt6-qpa-plugins, ca-certificates")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "qt6-wayland, xdg-utils")
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS gnome-keyring)
endif()

include(CPack)
