add_executable(confluence_bench confluence_bench.cpp)
set_target_properties(confluence_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_options(confluence_bench PRIVATE ${MARKPROOF_WARNINGS})
target_link_libraries(confluence_bench PRIVATE ${MARKPROOF_ALLOCATOR} markproof::jobs)
