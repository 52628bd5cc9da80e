markproof_tests(markproof::coordinator markproof::worker)
# Planted codecs reach real worker processes through the function that the command line uses.
target_sources(coordinator_test PRIVATE ${PROJECT_SOURCE_DIR}/cli/run.cpp)
set_source_files_properties(simulation.cpp PROPERTIES COMPILE_OPTIONS -O1)
