sceneflow_sample()
sceneflow_sample_prints("A chase.*amulet.*A cower.*He has made it")
