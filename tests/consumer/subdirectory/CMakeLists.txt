# A unity build, split into shared libraries with hidden visibility, with Sceneflow in its tree.
cmake_minimum_required(VERSION 3.22)
project(game CXX)
enable_testing()

set(BUILD_SHARED_LIBS ON)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
add_link_options(LINKER:--no-undefined)

# [subdirectory]
add_subdirectory("${SCENEFLOW_DIR}" sceneflow)
# [/subdirectory]

add_library(plugin plugin.cpp)
target_link_libraries(plugin PUBLIC sceneflow::sceneflow)
add_executable(host host.cpp)
target_link_libraries(host PRIVATE plugin)

find_package(GTest REQUIRED CONFIG)
add_executable(game_test ../game_test.cpp)
target_link_libraries(game_test PRIVATE sceneflow::testing GTest::gtest_main)

# Every part, whole, so that the linker names anything that they use and the core does not export.
add_executable(game ../game.cpp)
target_link_libraries(game PRIVATE
  -Wl,--whole-archive sceneflow::files sceneflow::testing sceneflow::inspector -Wl,--no-whole-archive)
add_dependencies(game sceneflow::program)

add_test(NAME host COMMAND host)
add_test(NAME game COMMAND game)
add_test(NAME game_test COMMAND game_test)
