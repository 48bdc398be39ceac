sceneflow_tests()
