sceneflow_tests(NEEDS files)
