sceneflow_objects()
