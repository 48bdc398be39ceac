# Only the header sceneflow/testing.hpp needs GoogleTest. So the program links these same objects,
# as the part `explorer`, and does without it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sceneflow_explorer OBJECT ${sources})
target_include_directories(sceneflow_explorer PRIVATE "${PROJECT_SOURCE_DIR}/framework/src")
target_link_libraries(sceneflow_explorer PUBLIC sceneflow)
set_target_properties(sceneflow_explorer PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
_sceneflow_build_on_demand(sceneflow_explorer)

_sceneflow_need(sceneflow::testing GTest)
add_library(sceneflow_testing STATIC $<TARGET_OBJECTS:sceneflow_explorer>)
add_library(sceneflow::testing ALIAS sceneflow_testing)
target_link_libraries(sceneflow_testing PUBLIC sceneflow ${links})
set_target_properties(sceneflow_testing PROPERTIES EXPORT_NAME testing)
_sceneflow_build_on_demand(sceneflow_testing)
