add_executable(codec_bench codec_bench.cpp)
set_target_properties(codec_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_options(codec_bench PRIVATE ${MARKPROOF_WARNINGS})
target_link_libraries(codec_bench PRIVATE ${MARKPROOF_ALLOCATOR} markproof::jobs PkgConfig::references)
