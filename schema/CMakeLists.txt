find_package(cppzmq REQUIRED)
find_package(FlatBuffers REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/messages_generated.h)
add_custom_command(OUTPUT ${generated} DEPENDS messages.fbs
  COMMAND flatbuffers::flatc --cpp --scoped-enums -o ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/messages.fbs)

# For `./dev lint`, which needs the header and no library.
add_custom_target(markproof_wire_header DEPENDS ${generated})

markproof_layer(STATIC)
add_dependencies(markproof_schema markproof_wire_header)
target_sources(markproof_schema PRIVATE ${generated})
target_include_directories(markproof_schema SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(markproof_schema PUBLIC markproof::jobs cppzmq PRIVATE flatbuffers::flatbuffers PkgConfig::sodium)
