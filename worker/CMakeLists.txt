markproof_layer(STATIC)
target_link_libraries(markproof_worker PUBLIC markproof::results markproof::schema)
