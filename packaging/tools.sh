# shellcheck shell=bash
# Puts GCC, CMake and Node.js from a conda-forge prefix first on PATH. Usage: source packaging/tools.sh PREFIX
# Only these are taken from the prefix, since CMake would prefer its libraries to the system's.

mkdir -p "$1/tools"
ln -sf "$1"/bin/{cmake,cpack,ctest,node,npm,npx} "$1/tools"
printf '#!/bin/sh\nexec "%s" --sysroot=/ "$@"\n' "$1/bin/$(uname -m)-conda-linux-gnu-c++" >"$1/tools/c++"
chmod +x "$1/tools/c++"
export PATH=$1/tools:$PATH
