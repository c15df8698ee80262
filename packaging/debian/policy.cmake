# CPack runs this on the staged files, to bring them in line with Debian's policy.

function(run)
    execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(usr ${CPACK_TEMPORARY_DIRECTORY}/usr)
set(doc ${usr}/share/doc/bridgekeeper)

file(GLOB programs ${usr}/bin/*)
run(strip --remove-section=.comment --remove-section=.note ${programs})

# Debian's zsh does not search site-functions under /usr.
file(RENAME ${usr}/share/zsh/site-functions ${usr}/share/zsh/vendor-completions)

file(RENAME ${doc}/LICENSE ${doc}/copyright)
file(CREATE_LINK copyright ${doc}/LICENSE SYMBOLIC)
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${doc}/changelog "bridgekeeper (${CPACK_PACKAGE_VERSION}) stable; urgency=medium

  * CHANGELOG.md, beside this file, lists the changes.

 -- ${CPACK_DEBIAN_PACKAGE_MAINTAINER}  ${date}
")

file(GLOB man_pages ${usr}/share/man/man1/*)
run(gzip --best --no-name ${doc}/changelog ${man_pages})
# Whatever the packager's umask.
run(chmod -R u=rwX,go=rX ${CPACK_TEMPORARY_DIRECTORY})
