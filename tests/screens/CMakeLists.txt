sceneflow_tests(SUPPORT chart_stage.cpp)
