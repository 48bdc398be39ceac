sceneflow_part(PUBLIC_NEEDS imgui)
