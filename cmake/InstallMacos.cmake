# Makes Bridgekeeper.app of the installed programs, with the libraries that they need inside it.

configure_file(${packaging}/macos/Info.plist.in Info.plist @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/Info.plist DESTINATION Bridgekeeper.app/Contents)
install(FILES ${resources}/icons/bridgekeeper.icns DESTINATION ${data_folder})

find_program(MACDEPLOYQT macdeployqt HINTS ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_BINS} REQUIRED)
install(CODE "set(macdeployqt [[${MACDEPLOYQT}]])")
install(SCRIPT ${packaging}/macos/deploy.cmake)
