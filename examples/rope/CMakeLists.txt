cmake_minimum_required(VERSION 3.25)
project(rope CXX)

find_package(kinelab REQUIRED)
add_executable(rope rope.cpp)
target_link_libraries(rope PRIVATE kinelab::sim)
