# Both have the system's allocator, as a plain program has it.
add_executable(walk_alone walk_alone.cpp)
target_link_libraries(walk_alone PRIVATE markproof::jobs)

# The codec's libraries without the codec, whose hooks would slow the plain library down.
add_executable(plain_loop plain_loop.cpp ${PROJECT_SOURCE_DIR}/codec/stock/stock_parser.cpp)
get_target_property(codec_libraries markproof_codec LINK_LIBRARIES)
target_link_libraries(plain_loop PRIVATE ${codec_libraries})
target_include_directories(plain_loop PRIVATE ${PROJECT_SOURCE_DIR})

foreach(baseline plain_loop walk_alone)
  set_target_properties(${baseline} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_compile_options(${baseline} PRIVATE ${MARKPROOF_WARNINGS})
endforeach()
