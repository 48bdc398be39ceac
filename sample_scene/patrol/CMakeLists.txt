sceneflow_sample()
sceneflow_sample_prints("frozen.*strike.*flee.*The wall is safe")
