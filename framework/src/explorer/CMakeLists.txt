# Both sceneflow::testing and the program take these in. They need no GoogleTest.
sceneflow_objects()
