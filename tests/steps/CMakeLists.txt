sceneflow_tests(SUPPORT random_script.cpp NEEDS files)
