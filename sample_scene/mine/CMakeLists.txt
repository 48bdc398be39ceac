sceneflow_sample()
sceneflow_sample_prints("Descend.*Dig.*fuse.*gold +24.*Ascend.*Daylight")
