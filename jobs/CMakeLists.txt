find_package(CURL REQUIRED)
find_package(tomlplusplus REQUIRED)

markproof_layer(STATIC)
# libcurl is loaded only by the run that needs it (corpus/http.cpp), so only its headers are used here.
target_include_directories(markproof_jobs SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
target_link_libraries(markproof_jobs PUBLIC markproof::codec PRIVATE tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})
