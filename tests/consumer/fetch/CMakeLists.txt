# A game without exceptions or RTTI that fetches Sceneflow, and has a memory resource of its own.
cmake_minimum_required(VERSION 3.22)
project(game CXX)
enable_testing()

# [flags]
add_compile_options(-fno-exceptions -fno-rtti)
# [/flags]

# [fetch]
include(FetchContent)
FetchContent_Declare(sceneflow GIT_REPOSITORY "${SCENEFLOW_URL}" GIT_TAG "${SCENEFLOW_TAG}")
FetchContent_MakeAvailable(sceneflow)
# [/fetch]

add_executable(game ../game.cpp throw_exception.cpp)
target_link_libraries(game PRIVATE sceneflow::sceneflow)
add_executable(own_memory own_memory.cpp throw_exception.cpp)
target_link_libraries(own_memory PRIVATE sceneflow::sceneflow)
add_executable(saves EXCLUDE_FROM_ALL saves.cpp throw_exception.cpp)
target_link_libraries(saves PRIVATE sceneflow::files)

add_test(NAME game COMMAND game)
add_test(NAME own_memory COMMAND own_memory)
