# Runs during an install, since only then is the prefix known.

# install_located(TEMPLATE FOLDER BINDIR) installs TEMPLATE without its `.in`, with the programs' folder for @bin@.
function(install_located template folder bin)
    get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
    cmake_path(ABSOLUTE_PATH bin BASE_DIRECTORY "${prefix}")
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${prefix}")
    # A desktop file and a unit both read a lone % as the start of a placeholder.
    string(REPLACE "%" "%%" bin "${bin}")
    cmake_path(GET template STEM LAST_ONLY name)
    file(INSTALL "${template}" DESTINATION "${folder}" TYPE FILE RENAME "${name}")
    configure_file("${template}" "$ENV{DESTDIR}${folder}/${name}" @ONLY NO_SOURCE_PERMISSIONS)
    set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()
