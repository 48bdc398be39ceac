sceneflow_tests(NEEDS cli)
