cmake_minimum_required(VERSION 3.25)
project(markproof VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Proves, up to a bound, that a Markdown codec loses nothing")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
option(MARKPROOF_TESTS "Build the tests and benchmarks" ON)

include(GNUInstallDirs)
include(cmake/layer.cmake)
find_package(PkgConfig REQUIRED)

# Each layer may include only those before it; scripts/lib/check_includes.py holds every folder to that.
add_subdirectory(base)
add_subdirectory(codec)
add_subdirectory(jobs)
add_subdirectory(results)
add_subdirectory(schema)
add_subdirectory(worker)
add_subdirectory(coordinator)
add_subdirectory(cli)
add_subdirectory(packaging)

if(MARKPROOF_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
