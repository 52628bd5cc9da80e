# Warnings are errors in the product's own sources.
set(MARKPROOF_WARNINGS -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports these two inside std::string and std::optional on correct code.
  list(APPEND MARKPROOF_WARNINGS -Wno-restrict -Wno-maybe-uninitialized)
else()
  # Clang reports libstdc++'s own use of get_temporary_buffer in std::stable_sort.
  list(APPEND MARKPROOF_WARNINGS -Wno-deprecated-declarations)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  # GCC clears and copies small structs with `rep`, which takes longer to start than vector moves take to finish.
  add_compile_options(-fno-plt -mmemset-strategy=vector_loop:512:noalign,libcall:-1:noalign
                      -mmemcpy-strategy=vector_loop:256:noalign,libcall:-1:noalign)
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

# Makes the target markproof_<folder> from every .cpp file under the current folder.
#
# The target's include path is a directory that holds one link, to this folder, so
# `#include "jobs/..."` compiles only in targets that link markproof_jobs.
function(markproof_layer type)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  set(view ${PROJECT_BINARY_DIR}/include/${folder})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${view}/${folder} SYMBOLIC)
  if(type STREQUAL "EXECUTABLE")
    add_executable(markproof_${folder} ${sources})
    target_link_libraries(markproof_${folder} PRIVATE ${MARKPROOF_ALLOCATOR})
  else()
    add_library(markproof_${folder} ${type} ${sources})
    add_library(markproof::${folder} ALIAS markproof_${folder})
  endif()
  target_include_directories(markproof_${folder} PUBLIC $<BUILD_INTERFACE:${view}>)
  target_compile_options(markproof_${folder} PRIVATE ${MARKPROOF_WARNINGS} -Werror)
endfunction()
