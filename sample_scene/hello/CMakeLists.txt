sceneflow_sample()
sceneflow_sample_prints("^score: 3\n$")
