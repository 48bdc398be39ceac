sceneflow_sample(NEEDS files inspector SDL2 stb EXCEPT web)
