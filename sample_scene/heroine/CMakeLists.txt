sceneflow_sample()
sceneflow_sample_prints("6000ms +press.attack +drawn +standing +kick")
