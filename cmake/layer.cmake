# Warnings are errors in the product's own sources.
set(MARKPROOF_WARNINGS -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports these two inside std::string and std::optional on correct code.
  list(APPEND MARKPROOF_WARNINGS -Wno-restrict -Wno-maybe-uninitialized)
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
  else()
    add_library(markproof_${folder} ${type} ${sources})
    add_library(markproof::${folder} ALIAS markproof_${folder})
  endif()
  target_include_directories(markproof_${folder} PUBLIC $<BUILD_INTERFACE:${view}>)
  target_compile_options(markproof_${folder} PRIVATE ${MARKPROOF_WARNINGS} -Werror)
endfunction()
