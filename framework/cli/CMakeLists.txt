sceneflow_program(NEEDS files explorer prover CLI11)
# CLI11 costs more to compile than all the rest.
set_source_files_properties(arguments.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
