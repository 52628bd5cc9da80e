find_package(CURL REQUIRED GLOBAL)

markproof_layer(STATIC)
target_link_libraries(markproof_http PUBLIC markproof::base PRIVATE CURL::libcurl)
