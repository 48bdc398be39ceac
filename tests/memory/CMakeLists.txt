sceneflow_tests(SLOW)
