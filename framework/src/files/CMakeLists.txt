sceneflow_part(NEEDS yaml-cpp pugixml)
if(SCENEFLOW_INSTALL)
  install(FILES flow.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/sceneflow)
endif()
