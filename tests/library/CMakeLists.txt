# Never built: library_test.py compiles these against the installed library. The target shows them to clang-tidy.
add_library(library_users OBJECT EXCLUDE_FROM_ALL documented.cpp ${PROJECT_SOURCE_DIR}/packaging/example/normalise.cpp)
set_target_properties(library_users PROPERTIES UNITY_BUILD OFF)
target_link_libraries(library_users PRIVATE markproof::codec)

if(NOT MARKPROOF_SANITIZE)
  add_test(NAME library COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/library_test.py)
  set_tests_properties(library PROPERTIES ENVIRONMENT MARKPROOF_BUILD=${PROJECT_BINARY_DIR})
endif()
