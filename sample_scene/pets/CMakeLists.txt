sceneflow_sample()
sceneflow_sample_prints("sit.*A ball.*chase ball.*A mat.*sleep on mat.*A box.* in box.* 20s")
