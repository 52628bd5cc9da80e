cmake_minimum_required(VERSION 3.25)
project(normalise CXX)

find_package(markproof 0.1 REQUIRED)
add_executable(normalise normalise.cpp)
target_link_libraries(normalise PRIVATE markproof::codec)
