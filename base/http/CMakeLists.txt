find_package(CURL REQUIRED)

markproof_layer(STATIC)
# libcurl is loaded only by the run that needs it, so only its headers are used here.
target_include_directories(markproof_http SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
target_link_libraries(markproof_http PUBLIC markproof::base PRIVATE ${CMAKE_DL_LIBS})
