# Warns of a GCC that miscompiles coroutines. The installed package does so too, since it is the
# game's commands that are at risk.
function(_sceneflow_warn_of_coroutine_faults)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR DEFINED SCENEFLOW_GCC_PROBE_RESULT)
    return()
  endif()
  if(NOT CMAKE_CROSSCOMPILING)
    try_run(SCENEFLOW_GCC_PROBE_RESULT SCENEFLOW_GCC_PROBE_COMPILED
      "${CMAKE_CURRENT_BINARY_DIR}" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/coroutine_probe.cpp"
      CXX_STANDARD 20)
  elseif(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    set(SCENEFLOW_GCC_PROBE_RESULT 1 CACHE INTERNAL "")
  endif()
  if(SCENEFLOW_GCC_PROBE_RESULT EQUAL 1)
    message(WARNING
      "GCC ${CMAKE_CXX_COMPILER_VERSION} miscompiles some coroutines. Sceneflow avoids those "
      "forms, but your commands may not: see \"Compilers\" in docs/embedding.md. Prefer Clang 19 "
      "or a current GCC.")
  endif()
endfunction()

_sceneflow_warn_of_coroutine_faults()
