find_package(tomlplusplus REQUIRED)
pkg_check_modules(references REQUIRED IMPORTED_TARGET GLOBAL md4c md4c-html gumbo)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET GLOBAL libzip)

markproof_layer(STATIC)
target_link_libraries(markproof_jobs PUBLIC markproof::codec markproof::http PRIVATE PkgConfig::references
                      PkgConfig::zip pugixml::pugixml tomlplusplus::tomlplusplus)
