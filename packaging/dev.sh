#!/usr/bin/env bash
# Builds Bridgekeeper from this checkout, then runs, tests, packages, lints or measures it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

packages=(
    ca-certificates cmake g++ ninja-build
    libcli11-dev libcurl4-openssl-dev libexpected-dev libvalijson-dev libgl-dev librapidcheck-dev libsimdjson-dev
    libsecret-1-0 libtomlplusplus-dev
    qt6-base-dev qt6-qpa-plugins qtkeychain-qt6-dev
)
# llvm-19 puts names in the sanitizers' stack traces.
sanitizer_packages=(clang-19 libclang-rt-19-dev llvm-19)

usage() {
    cat <<'END'
Usage: packaging/dev.sh COMMAND [CMAKE-OPTION...]
       packaging/dev.sh bench [PART...]
       packaging/dev.sh fuzz [SECONDS] [TARGET...]

  run       Start the tray with a demo server. With no display, show a server restart in the terminal.
  test      Run all tests.
  package   Make a .deb in build/packages. After this, `cmake --install build` works too.
  lint      Check all code with clang-format and clang-tidy.
  bench     Run the benchmark, or the named parts of bench/parts. It needs Node 20 or later.
  sanitize  Run all tests under the address and undefined-behaviour sanitizers.
  fuzz      Fuzz every parser, or the named ones of tests/fuzz/seeds, for 60 seconds each or SECONDS.

Each first installs the Debian or Ubuntu packages that it lacks.
END
}

die() {
    echo "dev.sh: $*" >&2
    exit 1
}

# install_missing [PACKAGE...] installs what is missing of `packages` and of its arguments.
install_missing() {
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
    [[ $(clang-tidy --quiet "$folder/unity.cxx" -- 2>&1) == *"Fault.cpp:1:"*" error: "* ]] ||
        die "clang-tidy missed a planted fault. Check HeaderFilterRegex and WarningsAsErrors in .clang-tidy."
}

lint() {
    install_missing clang-format clang-tidy git
    git ls-files -z '*.cpp' '*.h' | xargs -0 clang-format --dry-run --Werror
    build lint build-lint autogen
    check_that_tidy_reports_included_files
    # Every translation unit but Qt's generated ones: a source with flags of its own stands outside its unity file.
    sed -n '/_autogen\//d; /\/qrc_/d; s/^ *"file": "\(.*\)",\?$/\1/p' build-lint/compile_commands.json |
        xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy --quiet --extra-arg=-fno-caret-diagnostics -p build-lint
    echo "clang-format and clang-tidy found nothing."
}

# bench [PART...]
bench() {
    node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null ||
        die "the benchmark needs Node 20 or later on PATH."
    cmake_options=()
    install_missing
    build release build bridgekeeper bridgekeeper-tray
    exec node bench/run.mjs "$@"
}

# fuzz [SECONDS] [TARGET...]
fuzz() {
    cmake_options=()
    install_missing "${sanitizer_packages[@]}"
    build fuzz build-fuzz fuzzer
    exec tests/fuzz/run.sh "$@"
}

cmake_options=("${@:2}")
case ${1-} in
run) run ;;
test) run_tests release build ;;
sanitize) run_tests sanitizers build-sanitizers "${sanitizer_packages[@]}" ;;
package) package ;;
lint) lint ;;
bench) bench "${@:2}" ;;
fuzz) fuzz "${@:2}" ;;
-h | --help) usage ;;
*)
    usage >&2
    exit 2
    ;;
esac
