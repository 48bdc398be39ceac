sceneflow_fuzzer(yaml SOURCES yaml_fuzzer.cpp NEEDS files)
sceneflow_fuzzer(scxml SOURCES scxml_fuzzer.cpp NEEDS files)
