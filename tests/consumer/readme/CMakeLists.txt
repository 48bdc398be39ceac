# The project that the README and the tutorial describe. `run` copies the sources in.
# [project]
cmake_minimum_required(VERSION 3.22)
project(coins CXX)
# [readme]
add_subdirectory(sceneflow)
# [/project]

add_executable(game main.cpp)
target_link_libraries(game PRIVATE sceneflow::sceneflow)

find_package(GTest REQUIRED)
add_executable(game_test game_test.cpp)
target_link_libraries(game_test PRIVATE sceneflow::testing GTest::gtest_main)
# [/readme]

enable_testing()
add_test(NAME game COMMAND game)
set_tests_properties(game PROPERTIES PASS_REGULAR_EXPRESSION "^score: 3\n$")
add_test(NAME game_test COMMAND game_test)
