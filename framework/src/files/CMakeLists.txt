sceneflow_part(NEEDS yaml-cpp pugixml)
if(TARGET sceneflow_files)
  # The readers and yaml-cpp use exceptions internally, even in a game built without them.
  target_compile_options(sceneflow_files PRIVATE $<IF:$<BOOL:${MSVC}>,/EHsc,-fexceptions>)
endif()
if(SCENEFLOW_INSTALL)
  install(FILES flow.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/sceneflow)
endif()
# Apart from the readers, so that a game links Boost.JSON only if it writes or reads JSON.
set_source_files_properties(json/save_reader.cpp json/save_writer.cpp json/timeline.cpp
                            json/boost_json.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
