sceneflow_sample(NEEDS files)
