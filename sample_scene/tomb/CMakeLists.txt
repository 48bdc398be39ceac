sceneflow_sample()
sceneflow_sample_prints("A hunt chase.*amulet.*A cower.*A hunt chase.*He has made it")
