markproof_layer(STATIC)
target_link_libraries(markproof_results PUBLIC markproof::jobs)
