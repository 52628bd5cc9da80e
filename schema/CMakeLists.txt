find_package(cppzmq REQUIRED)
find_package(FlatBuffers REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/messages_generated.h)
add_custom_command(OUTPUT ${generated} DEPENDS messages.fbs
  COMMAND flatbuffers::flatc --cpp --scoped-enums -o ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/messages.fbs)

markproof_layer(STATIC)
target_sources(markproof_schema PRIVATE ${generated})
target_include_directories(markproof_schema SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(markproof_schema PUBLIC markproof::jobs cppzmq PRIVATE flatbuffers::flatbuffers PkgConfig::sodium)
