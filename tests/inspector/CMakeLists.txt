sceneflow_tests(NEEDS inspector)
