# Compiles the codec's `hot_sources` twice: once to count the branches that train.cpp takes, and once laid out for those
# counts. Short sources gain 5% to 10%. Other builds than a native GCC release only define the trainer.
add_executable(markproof_trainer EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/train.cpp)
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR NOT CMAKE_BUILD_TYPE STREQUAL "Release" OR CMAKE_CROSSCOMPILING)
  target_link_libraries(markproof_trainer PRIVATE markproof::codec)
  return()
endif()
target_compile_options(markproof_codec PRIVATE -O3 --param=inline-unit-growth=1000
                       --param=max-inline-insns-auto=80 --param=max-inline-insns-single=400)

# GCC matches counts to functions by the source's path and the dump base, so both passes must see the same ones.
# That rules out ccache, which rewrites paths.
set(base ${CMAKE_CURRENT_BINARY_DIR}/hot)
list(TRANSFORM hot_sources REPLACE "(.+)" "#include \"\\1\"\n" OUTPUT_VARIABLE includes)
string(JOIN "" includes ${includes})
file(CONFIGURE OUTPUT ${base}.cpp CONTENT "${includes}" @ONLY)
get_target_property(cold_sources markproof_codec SOURCES)
list(REMOVE_ITEM cold_sources ${hot_sources})

add_library(markproof_cold OBJECT ${cold_sources})
set_target_properties(markproof_cold PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
add_library(markproof_counting OBJECT EXCLUDE_FROM_ALL ${base}.cpp)
add_library(markproof_trained OBJECT ${base}.cpp)
foreach(property COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_LIBRARIES)
  get_target_property(value markproof_codec ${property})
  set_target_properties(markproof_cold markproof_counting markproof_trained markproof_trainer
                        PROPERTIES ${property} "${value}")
endforeach()
set_target_properties(markproof_counting markproof_trained PROPERTIES CXX_COMPILER_LAUNCHER "")
target_compile_options(markproof_counting PRIVATE -fprofile-generate "SHELL:-dumpbase \"${base}\"")
target_compile_options(markproof_trained PRIVATE -fprofile-use -fprofile-partial-training "SHELL:-dumpbase \"${base}\"")

target_sources(markproof_trainer PRIVATE $<TARGET_OBJECTS:markproof_counting> $<TARGET_OBJECTS:markproof_cold>)
target_link_options(markproof_trainer PRIVATE -fprofile-generate
                    $<TARGET_PROPERTY:markproof_codec,INTERFACE_LINK_OPTIONS>)
add_custom_command(OUTPUT ${base}.gcda ${base}.stamp
                   COMMAND ${CMAKE_COMMAND} -E rm -f ${base}.gcda
                   COMMAND markproof_trainer ${CMAKE_CURRENT_LIST_DIR}/sample.md
                   COMMAND ${CMAKE_COMMAND} -E touch ${base}.stamp
                   DEPENDS markproof_trainer ${CMAKE_CURRENT_LIST_DIR}/sample.md VERBATIM)
add_custom_target(markproof_counts DEPENDS ${base}.gcda)
add_dependencies(markproof_trained markproof_counts)
# The empty stamp is included so that new counts cause a new compile.
target_compile_options(markproof_trained PRIVATE "SHELL:-include \"${base}.stamp\"")
set_property(TARGET markproof_codec PROPERTY SOURCES $<TARGET_OBJECTS:markproof_cold>
             $<TARGET_OBJECTS:markproof_trained>)
