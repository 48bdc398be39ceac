sceneflow_part(NEEDS yaml-cpp pugixml)
if(TARGET sceneflow_files)
  # The readers throw and catch among themselves, as yaml-cpp does, even in a game that does not.
  target_compile_options(sceneflow_files PRIVATE $<IF:$<BOOL:${MSVC}>,/EHsc,-fexceptions>)
endif()
if(SCENEFLOW_INSTALL)
  install(FILES flow.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/sceneflow)
endif()
# Apart from the readers, so that a game links Boost.JSON only if it saves, and only once.
set_source_files_properties(save_reader.cpp save_writer.cpp boost_json.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
