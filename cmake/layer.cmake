# How each top folder becomes a target.
option(MARKPROOF_WERROR "Treat warnings as errors, as the project's own builds do" OFF)
set(MARKPROOF_WARNINGS -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports these two inside std::string and std::optional on correct code.
  list(APPEND MARKPROOF_WARNINGS -Wno-restrict -Wno-maybe-uninitialized)
else()
  # Clang reports libstdc++'s own use of get_temporary_buffer in std::stable_sort.
  list(APPEND MARKPROOF_WARNINGS -Wno-deprecated-declarations)
endif()

option(MARKPROOF_FUZZ "Build with ASan and UBSan, and add the libFuzzer targets (needs Clang)" OFF)
if(MARKPROOF_FUZZ)
  add_compile_options(-O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS MARKPROOF_SANITIZED)
  add_link_options(-fsanitize=address,undefined)
else()
  # Programs use mimalloc, which makes small parses a sixth faster. The library leaves that choice to its users.
  find_library(MIMALLOC mimalloc REQUIRED)
  set(MARKPROOF_ALLOCATOR -Wl,--push-state,--no-as-needed ${MIMALLOC} -Wl,--pop-state)
endif()

# markproof_layer(STATIC|EXECUTABLE [WITHOUT FOLDER...])
#
# Makes the target markproof_<folder> from every .cpp file under the current folder. The sources of one folder are
# compiled as one file, since most of a compile goes on the libraries' headers; so names must differ within a folder.
function(markproof_layer type)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" WITHOUT)
  get_filename_component(name ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
  foreach(folder ${layer_WITHOUT})
    list(FILTER sources EXCLUDE REGEX "^${folder}/")
  endforeach()
  foreach(source ${sources})
    get_filename_component(folder ${name}/${source} DIRECTORY)
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()

  if(type STREQUAL "EXECUTABLE")
    add_executable(markproof_${name} ${sources})
    target_link_libraries(markproof_${name} PRIVATE ${MARKPROOF_ALLOCATOR})
  else()
    add_library(markproof_${name} ${type} ${sources})
    add_library(markproof::${name} ALIAS markproof_${name})
  endif()
  if(NOT CMAKE_UNITY_BUILD)
    set_target_properties(markproof_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  endif()
  target_include_directories(markproof_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_options(markproof_${name} PRIVATE ${MARKPROOF_WARNINGS} $<$<BOOL:${MARKPROOF_WERROR}>:-Werror>)
endfunction()
