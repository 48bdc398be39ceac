#!/usr/bin/env bash
# Runs the core's tests on the toolchains that CI has no time for. Start it with `./dev matrix`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source tools/packages.sh
work=$PWD/build/matrix
toolchains=(libc++ newest mingw aarch64 armhf wasm)

# check NAME CMAKE_OPTION...: the system's C++ libraries do not fit another toolchain, so GoogleTest
# is built from source, and the parts and tests that need the others are skipped.
check() {
  local folder=$work/$1 package options=(-G Ninja -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=)
  options+=("${@:2}" -DCMAKE_CXX_STANDARD=20 --no-warn-unused-cli)
  cmake -S /usr/src/googletest -B "$folder/googletest" "${options[@]}" -Wno-deprecated \
    -DCMAKE_INSTALL_PREFIX="$folder/prefix" -DCMAKE_INSTALL_LIBDIR=lib >/dev/null
  cmake --build "$folder/googletest" --target install >/dev/null

  for package in yaml-cpp pugixml CLI11 SDL2 rapidcheck PkgConfig; do
    options+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON")
  done
  cmake -S . -B "$folder/sceneflow" "${options[@]}" -DGTest_DIR="$folder/prefix/lib/cmake/GTest" \
    -DSCENEFLOW_BUILD_SAMPLES=OFF -DCMAKE_COMPILE_WARNING_AS_ERROR=ON \
    -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON # they would hide an include that this toolchain misses
  cmake --build "$folder/sceneflow" -- -k 0
  ctest --test-dir "$folder/sceneflow" --label-regex unit --output-on-failure --no-tests=error
}

check_libc++() {
  need libc++-19-dev libc++abi-19-dev
  check libc++ -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_CXX_FLAGS=-stdlib=libc++
}

# The newest GCC and Boost of conda-forge. SCENEFLOW_NEWEST may name an environment that has them.
check_newest() {
  local prefix=${SCENEFLOW_NEWEST:-$work/newest/environment}
  from_conda_forge "$prefix" "the newest GCC and Boost come" gxx_linux-64 libboost-headers
  check newest -DCMAKE_CXX_COMPILER="$prefix/bin/x86_64-conda-linux-gnu-g++" \
    -DCMAKE_C_COMPILER="$prefix/bin/x86_64-conda-linux-gnu-gcc" -DBoost_INCLUDE_DIR="$prefix/include"
}

check_mingw() {
  need g++-mingw-w64-x86-64-posix wine wine64
  # Boost alone: the rest of /usr/include would shadow MinGW's headers.
  mkdir -p "$work/mingw/include"
  ln -sfn /usr/include/boost "$work/mingw/include/boost"
  # Our headers after windows.h, and the Windows code of the parts that are skipped below.
  grep -rlZ --include '*.cpp' _WIN32 framework | xargs -0 x86_64-w64-mingw32-g++-posix -std=c++20 \
    -fsyntax-only -Wall -Wextra -Werror -Iframework/include -Iframework/src \
    -isystem "$work/mingw/include" tests/consumer/headers/after_windows.cpp
  export WINEPREFIX=$work/mingw/wine WINEDEBUG=-all
  check mingw -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_CROSSCOMPILING_EMULATOR=wine \
    -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix -DCMAKE_EXE_LINKER_FLAGS=-static \
    -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix -DBoost_INCLUDE_DIR="$work/mingw/include"
}

# check_arm NAME TRIPLE PROCESSOR: Clang compiles, with the libraries of Debian's cross GCC.
check_arm() {
  need "g++-$2" qemu-user clang-19 lld-19
  check "$1" -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR="$3" \
    -DCMAKE_C_COMPILER=clang-19 -DCMAKE_C_COMPILER_TARGET="$2" \
    -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_CXX_COMPILER_TARGET="$2" \
    -DCMAKE_CROSSCOMPILING_EMULATOR="qemu-$3;-L;/usr/$2" -DBoost_INCLUDE_DIR=/usr/include
}

check_aarch64() { check_arm aarch64 aarch64-linux-gnu aarch64; }
check_armhf() { check_arm armhf arm-linux-gnueabihf arm; }

# The flags are for GoogleTest, and for tests that read files and build huge flows.
check_wasm() (
  need_emscripten
  check wasm --toolchain "$(em-config EMSCRIPTEN_ROOT)/cmake/Modules/Platform/Emscripten.cmake" \
    -DCMAKE_CXX_FLAGS=-fwasm-exceptions \
    -DCMAKE_EXE_LINKER_FLAGS="-sNODERAWFS -sEXIT_RUNTIME -sALLOW_MEMORY_GROWTH"

  local folder=$work/wasm stack
  cmake --install "$folder/sceneflow" --prefix "$folder/package" >/dev/null
  for stack in 131072 ""; do
    emcmake cmake -S tests/consumer/emscripten -B "$folder/game" -G Ninja -DOWN_STACK="$stack" \
      -Dsceneflow_DIR="$folder/package/lib/cmake/sceneflow" >/dev/null
    cmake --build "$folder/game"
    ctest --test-dir "$folder/game" --output-on-failure
  done
)

(($# > 0)) || set -- "${toolchains[@]}"
for name; do
  [[ " ${toolchains[*]} " == *" $name "* && $name != *" "* ]] ||
    die "there is no toolchain '$name'. The toolchains are: ${toolchains[*]}"
done
for name; do
  say "== $name"
  "check_$name"
done
say "Passed: $*"
