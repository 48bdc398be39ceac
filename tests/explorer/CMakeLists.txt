sceneflow_tests(SLOW SUPPORT random_script.cpp NEEDS testing)
