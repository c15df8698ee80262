#!/usr/bin/env bash
# Builds Bridgekeeper from this checkout, then runs, tests, packages, lints or measures it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Debian 12's default Boost is older than 1.81, and later systems have no package of that version.
boost=libboost-dev
if grep -qs bookworm /etc/os-release; then boost=libboost1.81-dev; fi
packages=(
    binutils ca-certificates libc6-dev ninja-build
    libcli11-dev libcurl4-openssl-dev libvalijson-dev libgl-dev librapidcheck-dev libsimdjson-dev
    "$boost" libsecret-1-0 libtomlplusplus-dev
    qt6-base-dev qt6-qpa-plugins qtkeychain-qt6-dev
)
# llvm-22 puts names in the sanitizers' stack traces.
sanitizer_packages=(clang-22 libclang-rt-22-dev llvm-22)

usage() {
    cat <<'END'
Usage: packaging/dev.sh COMMAND [CMAKE-OPTION...]
       packaging/dev.sh bench [PART...]
       packaging/dev.sh interop [quick]
       packaging/dev.sh fuzz [SECONDS] [TARGET...]

  run       Start the tray with a demo server. With no display, show a server restart in the terminal.
  test      Run all tests.
  package   Make a .deb in build/packages. After this, `cmake --install build` works too.
  lint      Check all code with clang-format and clang-tidy.
  bench     Run the benchmark, or the named parts of bench/parts. It needs Node.js 26.
  interop   Compare real clients, servers and proxies with and without Bridgekeeper. It needs Node.js 26 and, unless
            it is quick, micromamba.
  sanitize  Run all tests under the address and undefined-behaviour sanitizers.
  fuzz      Fuzz every parser, or the named ones of tests/fuzz/seeds, for 60 seconds each or SECONDS.

Each needs GCC 16 and CMake 4.4, and first installs the Debian or Ubuntu packages that it lacks.
END
}

die() {
    echo "dev.sh: $*" >&2
    exit 1
}

# require NAME MINIMUM FOUND ends the script unless version FOUND is at least MINIMUM.
require() {
    [[ -n $3 ]] && printf '%s\n' "$2" "$3" | sort --version-sort --check=quiet && return
    die "$1 $2 or later is needed, and ${3:-none} is on PATH. Install your distribution's package, or conda-forge's:
    micromamba create --yes --prefix ~/bridgekeeper-tools --channel conda-forge gxx_impl_linux-64=16 cmake=4.4 nodejs=26
    source packaging/tools.sh ~/bridgekeeper-tools"
}

require_build_tools() {
    require GCC 16 "$("${CXX:-c++}" -dumpfullversion 2>/dev/null)"
    require CMake 4.4 "$(cmake --version 2>/dev/null | sed -n 's/^cmake version //p')"
}

require_node() {
    require Node.js 26 "$(node --print process.versions.node 2>/dev/null)"
}

# Clang has no C++ library of its own here, and by itself it might pick that of an older GCC.
gcc_for_clang() {
    echo "--gcc-install-dir=$(dirname "$("${CXX:-c++}" -print-libgcc-file-name)")"
}

# install_missing [PACKAGE...] installs what is missing of `packages` and of its arguments.
install_missing() {
    require_build_tools
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt-get. If the build fails, install its equivalents of:" "${packages[@]}" "$@"
        return
    fi
    local package missing=() as_root=()
    for package in "${packages[@]}" "$@"; do
        [[ $(dpkg-query --show --showformat='${db:Status-Abbrev}' "$package" 2>/dev/null) == *[ih]i* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "sudo is missing. As root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}"
    # One unreachable source fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get update || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install --yes --no-install-recommends --no-remove "${missing[@]}"
}

# build PRESET FOLDER TARGET...
build() {
    cmake --preset "$1" --log-level=WARNING "${cmake_options[@]}"
    cmake --build "$2" --parallel "$(nproc)" --target "${@:3}"
}

run() {
    install_missing
    if [[ -n ${DISPLAY-}${WAYLAND_DISPLAY-} ]]; then
        build release build bridgekeeper bridgekeeper-tray
        exec packaging/demo.sh tray
    fi
    build release build bridgekeeper
    exec packaging/demo.sh terminal
}

# run_tests PRESET FOLDER [PACKAGE...]
run_tests() {
    install_missing "${@:3}"
    build "$1" "$2" all
    ctest --test-dir "$2" --parallel "$(nproc)" --output-on-failure --no-tests=error
}

sanitize() {
    require_build_tools
    cmake_options+=("-DCMAKE_CXX_FLAGS_NONE=$(gcc_for_clang)")
    run_tests sanitizers build-sanitizers "${sanitizer_packages[@]}"
}

package() {
    install_missing dpkg-dev file
    build release build installables
    rm -rf build/packages
    cpack --config build/CPackConfig.cmake
    echo "Install it with: sudo apt install $(echo ./build/packages/*.deb)"
}

# A unity file only includes the sources, and clang-tidy hides findings in included files unless its header filter
# names them. A filter that stopped doing so would pass everything.
check_that_tidy_reports_included_files() {
    local folder=$PWD/build-lint/planted
    mkdir -p "$folder/core"
    echo 'int* planted = 0;' >"$folder/core/Fault.cpp"
    echo "#include \"$folder/core/Fault.cpp\"" >"$folder/unity.cxx"
    [[ $(clang-tidy-22 --quiet "$folder/unity.cxx" -- 2>&1) == *"Fault.cpp:1:"*" error: "* ]] ||
        die "clang-tidy missed a planted fault. Check HeaderFilterRegex and WarningsAsErrors in .clang-tidy."
}

lint() {
    install_missing clang-format-22 clang-tidy-22 git
    git ls-files -z '*.cpp' '*.h' | xargs -0 clang-format-22 --dry-run --Werror
    build lint build-lint autogen
    check_that_tidy_reports_included_files
    # Every translation unit but Qt's generated ones: a source with flags of its own stands outside its unity file.
    sed -n '/_autogen\//d; /\/qrc_/d; s/^ *"file": "\(.*\)",\?$/\1/p' build-lint/compile_commands.json |
        xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy-22 --quiet -p build-lint \
            --extra-arg=-fno-caret-diagnostics --extra-arg="$(gcc_for_clang)"
    echo "clang-format and clang-tidy found nothing."
}

# bench [PART...]
bench() {
    require_node
    cmake_options=()
    install_missing
    build release build bridgekeeper bridgekeeper-tray
    exec node bench/run.mjs "$@"
}

# interop [quick]
interop() {
    require_node
    local only=() files=(tests/interop/*.test.mjs)
    if [[ ${1-} == quick ]]; then
        only=(--test-name-pattern='\[quick\]')
        # Loading a file may install its software, so those with no quick test are left out.
        mapfile -t files < <(grep --files-with-matches --fixed-strings '[quick]' "${files[@]}")
    else
        command -v micromamba >/dev/null || die "micromamba is needed for the Python servers and libcurl 8."
    fi
    cmake_options=()
    install_missing haproxy iproute2 nginx-light varnish
    build release build bridgekeeper
    exec node --test --test-concurrency=1 "${only[@]}" "${files[@]}"
}

# fuzz [SECONDS] [TARGET...]
fuzz() {
    install_missing "${sanitizer_packages[@]}"
    cmake_options=("-DCMAKE_CXX_FLAGS_NONE=$(gcc_for_clang)")
    build fuzz build-fuzz fuzzer
    exec tests/fuzz/run.sh "$@"
}

cmake_options=("${@:2}")
case ${1-} in
run) run ;;
test) run_tests release build ;;
sanitize) sanitize ;;
package) package ;;
lint) lint ;;
bench) bench "${@:2}" ;;
interop) interop "${@:2}" ;;
fuzz) fuzz "${@:2}" ;;
-h | --help) usage ;;
*)
    usage >&2
    exit 2
    ;;
esac
