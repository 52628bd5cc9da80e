find_package(CLI11 REQUIRED)

markproof_layer(EXECUTABLE)
set_target_properties(markproof_cli PROPERTIES OUTPUT_NAME markproof RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(markproof_cli PRIVATE MARKPROOF_VERSION="${PROJECT_VERSION}")
target_link_libraries(markproof_cli PRIVATE markproof::coordinator markproof::worker CLI11::CLI11)
target_link_options(markproof_cli PRIVATE LINKER:--build-id LINKER:--as-needed)
