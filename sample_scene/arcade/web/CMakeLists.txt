# The arcade for a browser: `./dev web`. It adds Sceneflow as any game does.
cmake_minimum_required(VERSION 3.22...3.31)
project(arcade_web LANGUAGES CXX)
if(NOT EMSCRIPTEN)
  message(FATAL_ERROR "This is the arcade for a browser: configure it with `emcmake cmake`")
endif()
find_program(DOT dot REQUIRED)
add_subdirectory(../../.. sceneflow)
add_link_options(-O1) # more would run wasm-opt, and conda-forge's is too old for its Emscripten

# The game itself: all but the desktop's main.cpp and host/.
file(GLOB sources CONFIGURE_DEPENDS ../flow.cpp ../rules/*.cpp ../screens/*.cpp ../view/*.cpp)
add_library(game STATIC ${sources} paint.cpp)
set_target_properties(game PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(game PUBLIC ..)
target_link_libraries(game PUBLIC sceneflow::sceneflow)
set(imports "${PROJECT_SOURCE_DIR}/imports.js")
target_link_options(game INTERFACE "--js-library=${imports}")

# site/ is all that a server needs.
set(site "${PROJECT_BINARY_DIR}/site")
file(GLOB page CONFIGURE_DEPENDS page/*)
file(COPY ${page} DESTINATION "${site}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})

add_executable(arcade session.cpp)
target_link_libraries(arcade PRIVATE game)
target_link_options(arcade PRIVATE --no-entry -sENVIRONMENT=web -sALLOW_MEMORY_GROWTH
  -sMODULARIZE -sEXPORT_NAME=loadArcade -sEXPORTED_RUNTIME_METHODS=FS
  "-sEXPORTED_FUNCTIONS=_arcade_start,_arcade_press,_arcade_frame"
  "--embed-file=${PROJECT_SOURCE_DIR}/../assets@/assets")
file(GLOB assets CONFIGURE_DEPENDS ../assets/*)
set_target_properties(arcade PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${site}" LINK_DEPENDS "${imports};${assets}")

# The diagram is drawn from the flow itself, by a program that runs under Node.
add_executable(print_flow print_flow.cpp)
target_link_libraries(print_flow PRIVATE game)
add_custom_command(OUTPUT "${site}/flow.svg" DEPENDS print_flow VERBATIM
  COMMAND print_flow > flow.dot
  COMMAND "${DOT}" -Tsvg flow.dot -o "${site}/flow.svg")
add_custom_target(diagram ALL DEPENDS "${site}/flow.svg")
