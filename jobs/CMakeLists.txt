find_package(tomlplusplus REQUIRED)
pkg_check_modules(references REQUIRED IMPORTED_TARGET GLOBAL md4c md4c-html gumbo)

markproof_layer(STATIC)
target_link_libraries(markproof_jobs PUBLIC markproof::codec markproof::http PRIVATE PkgConfig::references
                      tomlplusplus::tomlplusplus)
