# With the system's allocator, as a plain program has it.
add_executable(check_baselines check_baselines.cpp)
set_target_properties(check_baselines PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_options(check_baselines PRIVATE ${MARKPROOF_WARNINGS})
target_link_libraries(check_baselines PRIVATE markproof::jobs)
