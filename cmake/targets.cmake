# What a folder's CMakeLists.txt calls. Each function takes every .cpp in and below the folder.
# NEEDS lists packages (see find.cmake), parts (files, testing, inspector, cli) and samples
# (NAME_scene). A folder that needs something missing is skipped with a message.

include(GNUInstallDirs)
include("${CMAKE_CURRENT_LIST_DIR}/emscripten.cmake")

# Adds each folder that matches a pattern and has a CMakeLists.txt.
function(sceneflow_folders)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" EXCEPT)
  foreach(pattern IN LISTS arg_UNPARSED_ARGUMENTS)
    file(GLOB lists CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${pattern}/CMakeLists.txt")
    foreach(list IN LISTS lists)
      cmake_path(GET list PARENT_PATH folder)
      if(NOT folder IN_LIST arg_EXCEPT)
        add_subdirectory(${folder})
      endif()
    endforeach()
  endforeach()
endfunction()

# Sets `folder` to the folder's name, `tests` to its *_test.cpp, and `sources` to the rest but main.
macro(_sceneflow_read_folder)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
  set(tests ${sources})
  list(FILTER tests INCLUDE REGEX "_test\\.cpp$")
  list(REMOVE_ITEM sources main.cpp ${tests})
endmacro()

# The library sceneflow::sceneflow, from the layers named. It alone may be a shared library.
function(sceneflow_core)
  add_library(sceneflow)
  add_library(sceneflow::sceneflow ALIAS sceneflow)
  foreach(layer IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS framework/src/${layer}/*.cpp)
    target_sources(sceneflow PRIVATE ${sources})
    # Each step runs through four layers. As one unit, they can be inlined into each other.
    string(REGEX REPLACE "^(loop|command|machine|api)$" engine group ${layer})
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_source_files_properties(framework/src/loop/driver.cpp PROPERTIES UNITY_GROUP asio)
  set_target_properties(sceneflow PROPERTIES
    UNITY_BUILD_MODE GROUP VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  target_compile_features(sceneflow PUBLIC cxx_std_20)
  target_include_directories(sceneflow
    PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/framework/include>"
           "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
    PRIVATE framework/src)
  target_link_libraries(sceneflow PUBLIC Boost::headers Threads::Threads)
  if(WIN32)
    target_link_libraries(sceneflow PUBLIC ws2_32 mswsock)
  elseif(EMSCRIPTEN)
    _sceneflow_fit_emscripten(sceneflow)
  endif()
  if(BUILD_SHARED_LIBS)
    target_compile_definitions(sceneflow PUBLIC SCENEFLOW_SHARED PRIVATE SCENEFLOW_BUILDING)
  endif()
  if(SCENEFLOW_VALIDATE)
    target_compile_definitions(sceneflow PUBLIC "$<BUILD_INTERFACE:SCENEFLOW_ASSERTIONS>")
  endif()
endfunction()

# sceneflow_part([NEEDS ...] [PUBLIC_NEEDS ...]): the optional static library sceneflow::FOLDER.
# PUBLIC_NEEDS are those that its public headers include. A game builds a part only if it links it.
function(sceneflow_part)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "NEEDS;PUBLIC_NEEDS")
  _sceneflow_read_folder()
  _sceneflow_part_needs(${folder} ${arg_PUBLIC_NEEDS} ${arg_NEEDS})
  # The installed package binds the dependencies anew, to the targets that its game has.
  list(TRANSFORM links REPLACE "^.+$" "$<BUILD_INTERFACE:\\0>")
  list(LENGTH arg_PUBLIC_NEEDS public_count)
  list(SUBLIST links 0 ${public_count} public_links)
  list(REMOVE_ITEM links "" ${public_links})
  set(target sceneflow_${folder})
  add_library(${target} STATIC ${sources})
  _sceneflow_offer(${folder})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/framework/src")
  target_link_libraries(${target} PUBLIC sceneflow ${public_links} PRIVATE ${links})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${folder} UNITY_BUILD_BATCH_SIZE 12)
  _sceneflow_build_on_demand(${target})
endfunction()

# The objects sceneflow_FOLDER, which a part or a program takes in. They are not installed alone.
function(sceneflow_objects)
  _sceneflow_read_folder()
  set(target sceneflow_${folder})
  add_library(${target} OBJECT ${sources})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/framework/src")
  target_link_libraries(${target} PUBLIC sceneflow)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  _sceneflow_build_on_demand(${target})
endfunction()

function(_sceneflow_build_on_demand)
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT SCENEFLOW_INSTALL)
    set_target_properties(${ARGN} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

# A program from main.cpp, over a library of the folder's other `sources`, which tests can link.
function(_sceneflow_executable program library include_directory)
  if(sources)
    add_library(${library} STATIC ${sources})
    set_target_properties(${library} PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
    set(scope PUBLIC)
  else()
    add_library(${library} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_link_libraries(${library} ${scope} sceneflow ${links})
  target_include_directories(${library} ${scope} . "${include_directory}")
  target_compile_definitions(${library} ${scope} ${ARGN})
  add_executable(${program} main.cpp)
  target_link_libraries(${program} PRIVATE ${library})
endfunction()

# sceneflow_program([NEEDS ...]): bin/sceneflow (target sceneflow_program) and the library `cli`.
function(sceneflow_program)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" NEEDS)
  _sceneflow_read_folder()
  _sceneflow_part_needs(program ${arg_NEEDS})
  # CMake cannot tell whether a game's tests or custom commands run the program.
  _sceneflow_note_use(program POSSIBLE)
  _sceneflow_executable(sceneflow_program sceneflow_cli "${PROJECT_SOURCE_DIR}/framework/src"
                        SCENEFLOW_VERSION="${PROJECT_VERSION}")
  _sceneflow_offer(program)
  set_target_properties(sceneflow_program PROPERTIES
    OUTPUT_NAME sceneflow PDB_NAME sceneflow_program EXPORT_NAME program)
  _sceneflow_build_on_demand(sceneflow_program sceneflow_cli)
endfunction()

# sceneflow_sample([NEEDS ...] [TEST_NEEDS ...] [EXCEPT SUBFOLDER]): bin/FOLDER (target
# sample_FOLDER), the library FOLDER_scene, and test_FOLDER from the *_test.cpp files. SAMPLE_DIR is
# the folder's path.
function(sceneflow_sample)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" EXCEPT "NEEDS;TEST_NEEDS")
  _sceneflow_read_folder()
  if(arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "^${arg_EXCEPT}/")
  endif()
  _sceneflow_need("the sample ${folder}" ${arg_NEEDS})
  _sceneflow_executable(sample_${folder} sceneflow_${folder}_scene
                        "${PROJECT_SOURCE_DIR}/sample_scene" SAMPLE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
  set_target_properties(sample_${folder} PROPERTIES OUTPUT_NAME ${folder})
  if(SCENEFLOW_BUILD_TESTS)
    add_dependencies(products sample_${folder})
  endif()
  if(SCENEFLOW_BUILD_TESTS AND tests)
    sceneflow_tests(SOURCES ${tests} NEEDS ${folder}_scene testing ${arg_TEST_NEEDS})
  endif()
endfunction()
