find_package(tomlplusplus REQUIRED)

markproof_layer(STATIC)
target_link_libraries(markproof_jobs PUBLIC markproof::codec markproof::http PRIVATE tomlplusplus::tomlplusplus)
