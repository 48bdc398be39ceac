# Objects, which the program takes in.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sceneflow_prover OBJECT ${sources})
target_include_directories(sceneflow_prover PRIVATE "${PROJECT_SOURCE_DIR}/framework/src")
target_link_libraries(sceneflow_prover PUBLIC sceneflow)
set_target_properties(sceneflow_prover PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
_sceneflow_build_on_demand(sceneflow_prover)
