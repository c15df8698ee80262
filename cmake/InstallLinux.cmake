# What a Linux desktop, its shells and its service manager look for under a prefix.

set(share ${CMAKE_INSTALL_DATADIR})
set(generated ${PROJECT_BINARY_DIR}/generated)

file(GLOB man_templates ${resources}/man/*.in)
add_custom_command(
    OUTPUT ${generated}/completions.fish
    COMMAND ${CMAKE_COMMAND} -D program=$<TARGET_FILE:bridgekeeper> -D tray=$<TARGET_FILE:bridgekeeper-tray>
            -D version=${PROJECT_VERSION} -D templates=${resources}/man -D output=${generated}
            -P ${packaging}/generate.cmake
    DEPENDS bridgekeeper bridgekeeper-tray ${man_templates} ${packaging}/generate.cmake
    COMMENT "Writing the man pages and completions"
    VERBATIM)
add_custom_target(help_files DEPENDS ${generated}/completions.fish)
add_dependencies(installables help_files)

foreach(program IN LISTS programs)
    install(FILES ${generated}/${program}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endforeach()
install(FILES ${generated}/completions.bash DESTINATION ${share}/bash-completion/completions RENAME bridgekeeper)
install(FILES ${generated}/completions.zsh DESTINATION ${share}/zsh/site-functions RENAME _bridgekeeper)
install(FILES ${generated}/completions.fish DESTINATION ${share}/fish/vendor_completions.d RENAME bridgekeeper.fish)

install(FILES ${resources}/icons/bridgekeeper.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
file(GLOB pictures ${resources}/icons/*.png)
foreach(picture IN LISTS pictures)
    cmake_path(GET picture STEM side)
    install(FILES ${picture} DESTINATION ${share}/icons/hicolor/${side}x${side}/apps RENAME bridgekeeper.png)
endforeach()

configure_file(${packaging}/linux/metainfo.xml.in ${generated}/${application_id}.metainfo.xml @ONLY)
install(FILES ${generated}/${application_id}.metainfo.xml DESTINATION ${share}/metainfo)

# The manual's links lead to ../resources.
file(CREATE_LINK ../../bridgekeeper ${generated}/resources SYMBOLIC)
install(FILES ${generated}/resources DESTINATION ${doc_folder})

# systemd searches share/systemd/user under ~/.local too, which it does not do for lib/.
install(SCRIPT ${packaging}/linux/locate.cmake)
install(CODE "
    install_located([[${packaging}/linux/bridgekeeper-tray.desktop.in]] [[${share}/applications]] [[${bin_folder}]])
    install_located([[${packaging}/linux/bridgekeeper.service.in]] [[${share}/systemd/user]] [[${bin_folder}]])")
