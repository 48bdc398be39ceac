if(CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CXX_FLAGS MATCHES "libc\\+\\+"
   OR NOT CMAKE_BUILD_TYPE STREQUAL "Debug" OR SCENEFLOW_SANITIZE STREQUAL "thread")
  return()
endif()
find_program(SCENEFLOW_GDB gdb)
find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(NOT SCENEFLOW_GDB OR NOT Python3_FOUND)
  _sceneflow_skip("the test of gdb's printers" "gdb with Python")
endif()

add_library(gdb_subject OBJECT subject.cpp)
target_link_libraries(gdb_subject PUBLIC sceneflow)
target_compile_options(gdb_subject PRIVATE -g2 -fno-sanitize=all)

add_executable(test_gdb engine_types.cpp)
target_link_libraries(test_gdb PRIVATE gdb_subject)
target_include_directories(test_gdb PRIVATE "${PROJECT_SOURCE_DIR}/framework/src")
target_compile_options(test_gdb PRIVATE -g2 -fno-sanitize=all
  $<IF:$<CXX_COMPILER_ID:GNU>,-femit-class-debug-always,-fstandalone-debug>)
set_target_properties(gdb_subject test_gdb PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
add_dependencies(core_tests test_gdb)

set(arguments "${SCENEFLOW_GDB}" $<TARGET_FILE:test_gdb>)
if(CMAKE_CXX_FLAGS_DEBUG MATCHES "-g1")
  add_executable(gdb_subject_without_types)
  target_link_libraries(gdb_subject_without_types PRIVATE gdb_subject)
  add_dependencies(test_gdb gdb_subject_without_types)
  list(APPEND arguments --without-types $<TARGET_FILE:gdb_subject_without_types>)
endif()
if(NOT SCENEFLOW_SANITIZE) # a core file would hold all of a sanitizer's shadow memory
  list(APPEND arguments --core)
endif()
add_test(NAME gdb COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/check.py" ${arguments})
set_tests_properties(gdb PROPERTIES TIMEOUT 120 LABELS core)
