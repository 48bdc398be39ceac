sceneflow_sample(NEEDS inspector SDL2 stb)
