# Runs during an install: copies Qt and the other libraries into the bundle. Takes `macdeployqt`.

get_filename_component(bundle "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/Bridgekeeper.app" ABSOLUTE)
execute_process(COMMAND "${macdeployqt}" "${bundle}" "-executable=${bundle}/Contents/MacOS/bridgekeeper"
                        "-executable=${bundle}/Contents/MacOS/bridgekeeper-keychain"
                COMMAND_ERROR_IS_FATAL ANY)
# That rewrites load paths, and Apple silicon runs no code whose signature is stale. This signature names nobody.
execute_process(COMMAND codesign --force --deep --sign - "${bundle}" COMMAND_ERROR_IS_FATAL ANY)
