find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_library(RAPIDCHECK rapidcheck REQUIRED)
include(GoogleTest)

# Makes the program <folder>_test from every .cpp file in the current folder, linked to the given targets.
function(markproof_tests)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${folder}_test ${sources})
  set_target_properties(${folder}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} UNITY_BUILD ON
                        UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(${folder}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(${folder}_test PRIVATE ${MARKPROOF_WARNINGS} -O0)
  target_link_libraries(${folder}_test PRIVATE ${ARGN} GTest::gmock GTest::gtest_main ${RAPIDCHECK})
  gtest_discover_tests(${folder}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST
                       PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

# End-to-end tests drive the built program. A file exits 77 when all of it is skipped.
file(GLOB scripts CONFIGURE_DEPENDS e2e/*_test.py)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME e2e.${name} COMMAND Python3::Interpreter ${script})
  set_tests_properties(e2e.${name} PROPERTIES ENVIRONMENT MARKPROOF_BUILD=${PROJECT_BINARY_DIR}
                       SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
