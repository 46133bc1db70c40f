cmake_minimum_required(VERSION 3.25)
project(cloth_on_mesh CXX)

find_package(kinelab REQUIRED)
add_executable(cloth_on_mesh cloth_on_mesh.cpp)
target_link_libraries(cloth_on_mesh PRIVATE kinelab::sim)
