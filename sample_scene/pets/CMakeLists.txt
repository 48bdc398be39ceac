sceneflow_sample()
sceneflow_sample_prints("sit.*A ball.*chase ball.*A mat.*sleep on mat.* 20s")
