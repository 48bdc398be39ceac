if(UNIX)
  sceneflow_sample()
endif()
