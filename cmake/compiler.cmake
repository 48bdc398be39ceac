# How Sceneflow's own code is compiled. Nothing here reaches a game's targets.

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endif()
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

if(MSVC)
  add_compile_options(/utf-8 /bigobj)
elseif(MINGW)
  add_compile_options(-Wa,-mbig-obj)
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT MSVC)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_UNITY_BUILD)
  # In a unity build GCC takes every source for a header, and objects to its file-local types.
  add_compile_options(-Wno-subobject-linkage)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND NOT MSVC)
  add_compile_options(
    "SHELL:-Xclang -include -Xclang \"${CMAKE_CURRENT_LIST_DIR}/quiet_stable_sort.hpp\"")
  if(PROJECT_IS_TOP_LEVEL AND NOT EMSCRIPTEN)
    include(CheckLinkerFlag)
    check_linker_flag(CXX -fuse-ld=lld SCENEFLOW_HAS_LLD)
    if(SCENEFLOW_HAS_LLD)
      add_link_options(-fuse-ld=lld)
    endif()
  endif()
endif()

if(SCENEFLOW_VALIDATE)
  add_compile_definitions(SCENEFLOW_VALIDATE)
endif()

if(SCENEFLOW_SANITIZE)
  add_compile_options(-fsanitize=${SCENEFLOW_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
  add_link_options(-fsanitize=${SCENEFLOW_SANITIZE})
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 14)
    add_compile_options("-fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/sanitizer_ignorelist.txt")
  endif()
endif()
if(SCENEFLOW_BUILD_FUZZERS)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()
