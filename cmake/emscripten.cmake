# What the core, and a game that links it, need under Emscripten. The installed package has it too.

function(_sceneflow_fit_emscripten target)
  # Asio fails to compile without -pthread unless it is told of Emscripten's stubs. With -pthread it
  # defines the same itself.
  target_compile_definitions(${target} PUBLIC BOOST_ASIO_HAS_PTHREADS=1)

  # Emscripten's default is to abort on any throw, where we promise a fault. A game that has chosen
  # its own kind of exceptions, or none, keeps that.
  get_directory_property(options COMPILE_OPTIONS)
  if(NOT "${CMAKE_CXX_FLAGS} ${options}" MATCHES "-f(no-|ignore-)?exceptions|EXCEPTION_CATCHING")
    target_compile_options(${target} PUBLIC -fwasm-exceptions)
    target_link_options(${target} PUBLIC -fwasm-exceptions)
  endif()

  # Its stack of 64 KB is too small for the deepest calls that the core allows.
  target_link_options(${target} INTERFACE
    "$<$<NOT:$<TARGET_EXISTS:sceneflow_game_sets_stack>>:-sSTACK_SIZE=1MB>")
endfunction()

# A library's link options come last, and would override the game's. So this looks, in and below
# `folder`, for a stack size that the game has set.
function(_sceneflow_look_for_stack_size folder)
  get_directory_property(flags DIRECTORY "${folder}" DEFINITION CMAKE_EXE_LINKER_FLAGS)
  get_directory_property(more DIRECTORY "${folder}" DEFINITION CMAKE_CXX_FLAGS)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  list(REMOVE_ITEM targets sceneflow)
  foreach(target IN LISTS targets)
    foreach(property IN ITEMS LINK_OPTIONS INTERFACE_LINK_OPTIONS LINK_FLAGS)
      get_property(value TARGET ${target} PROPERTY ${property})
      list(APPEND more ${value})
    endforeach()
  endforeach()
  if("${flags} ${more}" MATCHES "(-s|[ ;])(STACK_SIZE|TOTAL_STACK)="
     AND NOT TARGET sceneflow_game_sets_stack)
    add_library(sceneflow_game_sets_stack INTERFACE)
  endif()
  get_directory_property(folders DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(below IN LISTS folders)
    _sceneflow_look_for_stack_size("${below}")
  endforeach()
endfunction()

if(EMSCRIPTEN)
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
                 CALL _sceneflow_look_for_stack_size "${CMAKE_SOURCE_DIR}")
endif()
