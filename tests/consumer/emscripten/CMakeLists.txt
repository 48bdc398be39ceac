# A game that takes the installed package under Emscripten, with no flag. `./dev matrix wasm` runs it.
cmake_minimum_required(VERSION 3.22...3.31)
project(game LANGUAGES CXX)
find_package(sceneflow 1.0 REQUIRED)
set(OWN_STACK "" CACHE STRING "A stack size of the game's own, in bytes")
enable_testing()

add_executable(game main.cpp)
target_link_libraries(game PRIVATE sceneflow::sceneflow)
set(stack 1048576)
if(OWN_STACK)
  set(stack ${OWN_STACK})
  target_link_options(game PRIVATE -sSTACK_SIZE=${OWN_STACK})
endif()
add_test(NAME runs COMMAND game)
set_tests_properties(runs PROPERTIES
  PASS_REGULAR_EXPRESSION "^fault: no level 7\nstack: ${stack}\n$")

add_library(pool OBJECT EXCLUDE_FROM_ALL pool.cpp)
target_link_libraries(pool PRIVATE sceneflow::sceneflow)
add_test(NAME pool_needs_threads COMMAND "${CMAKE_COMMAND}" --build . --target pool)
set_tests_properties(pool_needs_threads PROPERTIES
  PASS_REGULAR_EXPRESSION "error: [^\n]*an offload to a thread pool needs threads")
