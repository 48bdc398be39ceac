# The install rules, the CMake package and the archive that cpack makes.

include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/sceneflow")

# One export for each, so that a game need not have the dependencies of a part that it does not use.
foreach(target IN ITEMS sceneflow sceneflow_files sceneflow_testing sceneflow_program)
  if(TARGET ${target})
    install(TARGETS ${target} EXPORT ${target})
    install(EXPORT ${target} NAMESPACE sceneflow:: DESTINATION "${package_dir}"
            FILE ${target}-targets.cmake)
  endif()
endforeach()
install(DIRECTORY framework/include/ TYPE INCLUDE)
install(DIRECTORY docs/ DESTINATION "${CMAKE_INSTALL_DOCDIR}/docs")
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY tools/gdb DESTINATION "${CMAKE_INSTALL_DATADIR}/sceneflow" FILES_MATCHING
        PATTERN "*.py" PATTERN __pycache__ EXCLUDE)

if(TARGET sceneflow_program AND BUILD_SHARED_LIBS)
  file(RELATIVE_PATH to_library "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  set_target_properties(sceneflow_program PROPERTIES
    INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${to_library}")
endif()

# The inspector goes as source, with the private headers, to be compiled against the game's ImGui.
set(source_dir "${CMAKE_INSTALL_DATADIR}/sceneflow/src")
install(DIRECTORY framework/src/ DESTINATION "${source_dir}" FILES_MATCHING
        PATTERN "*.hpp" REGEX "/src/inspector/[^/]*\\.cpp$" REGEX "/src/(files|explorer|prover|testing)$" EXCLUDE)

configure_package_config_file(cmake/sceneflow-config.cmake.in sceneflow-config.cmake
  INSTALL_DESTINATION "${package_dir}" PATH_VARS source_dir)
write_basic_package_version_file(sceneflow-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES
  "${PROJECT_BINARY_DIR}/sceneflow-config.cmake" "${PROJECT_BINARY_DIR}/sceneflow-config-version.cmake"
  cmake/boost.cmake cmake/coroutine_faults.cmake cmake/coroutine_probe.cpp cmake/find.cmake
  cmake/emscripten.cmake cmake/late_binding.cmake DESTINATION "${package_dir}")
install(DIRECTORY cmake/probe DESTINATION "${package_dir}")

if(PROJECT_IS_TOP_LEVEL)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  else()
    set(CPACK_GENERATOR TGZ)
  endif()
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "^${PROJECT_SOURCE_DIR}/build")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
