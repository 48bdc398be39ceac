sceneflow_tests(NEEDS rapidcheck)
