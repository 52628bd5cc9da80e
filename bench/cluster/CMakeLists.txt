add_executable(swarm swarm.cpp)
set_target_properties(swarm PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_options(swarm PRIVATE ${MARKPROOF_WARNINGS} -Werror)
target_link_libraries(swarm PRIVATE markproof::worker)
