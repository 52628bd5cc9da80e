find_package(prometheus-cpp REQUIRED)
find_package(SQLite3 REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)

markproof_layer(STATIC)
target_link_libraries(markproof_coordinator PUBLIC markproof::schema markproof::results
  PRIVATE prometheus-cpp::core PkgConfig::sodium SQLite::SQLite3)
