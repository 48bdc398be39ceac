# The core's dependencies, and what a folder NEEDS.

include("${CMAKE_CURRENT_LIST_DIR}/boost.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/find.cmake")

sceneflow_find_boost(problem)
if(problem)
  message(FATAL_ERROR "${problem}")
endif()
find_package(Threads REQUIRED)

# Sets `links` to the targets behind the names. If one is missing, it says so and returns from the
# calling function.
macro(_sceneflow_need what)
  set(links "")
  foreach(needed IN ITEMS ${ARGN})
    _sceneflow_find(${needed} found)
    if(NOT found AND SCENEFLOW_REQUIRE_ALL)
      message(FATAL_ERROR "Sceneflow: ${what} needs ${needed}, which was not found")
    elseif(NOT found)
      message(STATUS "Sceneflow: skipping ${what}: ${needed} was not found")
      return()
    endif()
    list(APPEND links ${found})
  endforeach()
endmacro()
