find_package(fmt REQUIRED GLOBAL)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

markproof_layer(STATIC WITHOUT http)
target_link_libraries(markproof_base PUBLIC fmt::fmt PkgConfig::utf8proc PkgConfig::xxhash)

# A target of its own, so that the installed library does not need libcurl.
add_subdirectory(http)
