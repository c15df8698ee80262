# Writes the man pages and completion scripts from what the built programs say of themselves.
# Takes `program`, `tray`, `version`, `templates` and `output`.

function(capture variable)
    execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE text OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(${variable} "${text}" PARENT_SCOPE)
endfunction()

capture(commands ${program} manpage)

# Qt's help has two columns, of which the second may wrap.
capture(tray_flags ${tray} --help)
string(REGEX REPLACE "^.*\nOptions:" "" tray_flags "${tray_flags}")
string(REGEX REPLACE "\n  (-[^ ]+( [^ ]+)?)  +" "\n.TP\n.B \\1\n" tray_flags "${tray_flags}")
string(REGEX REPLACE " <([A-Z]+)>\n" " \\\\fI\\1\n" tray_flags "${tray_flags}")
string(REGEX REPLACE "\n +" "\n" tray_flags "${tray_flags}")
string(REPLACE "-" "\\-" tray_flags "${tray_flags}")
string(STRIP "${tray_flags}" tray_flags)

string(TIMESTAMP date "%Y-%m-%d" UTC)
foreach(name IN ITEMS bridgekeeper bridgekeeper-tray bridgekeeper-keychain)
    configure_file(${templates}/${name}.1.in ${output}/${name}.1 @ONLY)
endforeach()

foreach(shell IN ITEMS bash zsh fish)
    capture(script ${program} completions ${shell})
    file(WRITE ${output}/completions.${shell} "${script}\n")
endforeach()
