sceneflow_sample()
sceneflow_sample_prints("frozen.*strike.*flee .the weaker.*The wall is safe")
