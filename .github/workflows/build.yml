# Builds, tests and packages on all three systems.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    # The oldest system that is supported. Its init reaps the processes that the tests orphan.
    container:
      image: debian:12
      options: --init
    timeout-minutes: 45
    steps:
      - name: Install git and lintian
        run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates git lintian
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Install GCC 16, CMake 4.4 and Node.js 26
        shell: bash
        run: |
          micromamba create --yes --prefix /opt/tools --channel conda-forge gxx_impl_linux-64=16 cmake=4.4 nodejs=26
          source packaging/tools.sh /opt/tools
          echo /opt/tools/tools >>"$GITHUB_PATH"
      - name: Build, test and lint
        run: |
          git config --global --add safe.directory "$PWD"
          .ci/run
      - name: Package
        run: |
          packaging/dev.sh package
          lintian --fail-on error,warning build/packages/*.deb
          apt-get install --yes ./build/packages/*.deb
          bridgekeeper --version
      - uses: actions/upload-artifact@v5
        with:
          name: debian-12
          path: build/packages/*.deb
          if-no-files-found: error

  macos:
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - name: Install the libraries
        # Homebrew has no RapidCheck.
        run: |
          brew install boost cli11 cmake ninja qtbase qtkeychain simdjson tomlplusplus valijson
          "$VCPKG_INSTALLATION_ROOT/vcpkg" install rapidcheck --triplet arm64-osx
      - name: Build
        # Homebrew's libraries run on no macOS older than this one, and the bundle should say so.
        run: |
          cmake --preset release -DCMAKE_OSX_DEPLOYMENT_TARGET=15.0 \
            -DCMAKE_PREFIX_PATH="$(brew --prefix);$VCPKG_INSTALLATION_ROOT/installed/arm64-osx"
          cmake --build build
      - name: Package
        run: cpack --config build/CPackConfig.cmake
      - uses: actions/upload-artifact@v5
        with:
          name: macos
          path: build/packages/*.dmg
          if-no-files-found: error
      - name: Test
        run: ctest --test-dir build --parallel 3 --output-on-failure --no-tests=error

  windows:
    runs-on: windows-2025
    timeout-minutes: 60
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - name: Keep line ends as they are
        shell: pwsh
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          update: true
          # curl-winssl trusts the certificates of Windows itself, so the installer needs to bring none.
          pacboy: >-
            curl-winssl:p cli11:p cmake:p gcc:p ninja:p nsis:p qt6-base:p qtkeychain:p simdjson:p
            boost:p tomlplusplus:p
      - name: Install the libraries that MSYS2 lacks
        run: |
          "$(cygpath "$VCPKG_INSTALLATION_ROOT")/vcpkg" install rapidcheck valijson --triplet x64-mingw-static
      - name: Build
        run: |
          cmake --preset release -DCMAKE_PREFIX_PATH="$(cygpath -m "$VCPKG_INSTALLATION_ROOT")/installed/x64-mingw-static"
          cmake --build build
      - name: Package
        run: cpack --config build/CPackConfig.cmake
      - uses: actions/upload-artifact@v5
        with:
          name: windows
          path: build/packages/*.exe
          if-no-files-found: error
      - name: Test
        run: ctest --test-dir build --parallel 4 --output-on-failure --no-tests=error
