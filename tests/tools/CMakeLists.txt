find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND AND SCENEFLOW_REQUIRE_ALL)
  message(FATAL_ERROR "Sceneflow: the checks of layers and examples need Python 3.10")
elseif(NOT Python3_FOUND)
  message(STATUS "Sceneflow: skipping the checks of layers and examples: Python was not found")
  return()
endif()

add_custom_target(test_tools)
add_test(NAME tools.layers COMMAND Python3::Interpreter tools/check_layers.py)
add_test(NAME tools.examples COMMAND Python3::Interpreter tools/check_examples.py)
add_test(NAME tools COMMAND Python3::Interpreter -B -m unittest discover -s tests/tools -p *_test.py)
set_tests_properties(tools tools.layers tools.examples PROPERTIES
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
