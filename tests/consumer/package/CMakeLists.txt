# A game that uses an installed Sceneflow, with every part and its own Dear ImGui.
cmake_minimum_required(VERSION 3.22)
project(game CXX)
enable_testing()

add_library(game_imgui INTERFACE)
target_include_directories(game_imgui SYSTEM INTERFACE /usr/include/imgui)
target_compile_definitions(game_imgui INTERFACE GAME_IMGUI_CONFIG)
target_link_libraries(game_imgui INTERFACE -limgui -lstb)
set(SCENEFLOW_IMGUI_TARGET game_imgui)

# [package]
find_package(sceneflow 1.0 REQUIRED)
add_executable(game ../game.cpp)
target_link_libraries(game PRIVATE sceneflow::sceneflow)
# [/package]

# A game that asks for 1.0, as above, has got a later release.
if(NOT sceneflow_VERSION VERSION_GREATER_EQUAL 1.1)
  message(FATAL_ERROR "The package says that it is version ${sceneflow_VERSION}")
endif()

find_package(sceneflow 1.1 REQUIRED COMPONENTS files testing inspector program)
find_package(GTest REQUIRED CONFIG)
add_executable(game_test ../game_test.cpp)
target_link_libraries(game_test PRIVATE sceneflow::testing GTest::gtest_main)
add_executable(parts parts.cpp)
target_link_libraries(parts PRIVATE sceneflow::files sceneflow::inspector)

add_test(NAME game COMMAND game)
add_test(NAME game_test COMMAND game_test)
add_test(NAME parts COMMAND parts "${PROJECT_SOURCE_DIR}/flow.yaml")
add_test(NAME program
  COMMAND sceneflow::program run "${PROJECT_SOURCE_DIR}/flow.yaml" "succeed play" "expect over")
add_test(NAME printers COMMAND gdb -batch -nx -ex "source ${sceneflow_DIR}/../../../share/sceneflow/gdb/load.py"
                               -ex "info pretty-printer global sceneflow")
set_tests_properties(printers PROPERTIES PASS_REGULAR_EXPRESSION "pretty-printers:\n +sceneflow")

add_subdirectory(../headers headers)
