# Each release's program, built as a user would build it. This is a project of its own, for an installed kinelab,
# and also a part of the tests.
cmake_minimum_required(VERSION 3.25)
project(promises CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(kinelab REQUIRED)
  enable_testing()
endif()
set(PROMISES_LIBRARY_TYPE SHARED CACHE STRING "STATIC for kinelab 0.1.0 itself, which links into no shared object")

file(GLOB programs CONFIGURE_DEPENDS */program)
foreach(program IN LISTS programs)
  cmake_path(GET program PARENT_PATH folder)
  cmake_path(GET folder FILENAME release)
  file(GLOB sources CONFIGURE_DEPENDS ${program}/*.cpp)
  add_library(user_${release} ${PROMISES_LIBRARY_TYPE} ${sources})
  target_compile_options(user_${release} PRIVATE -O0)
  target_link_libraries(user_${release} PRIVATE kinelab::sim)
  add_executable(promises_${release} main.cpp)
  target_link_libraries(promises_${release} PRIVATE user_${release})
  add_test(NAME Promises.AProgramFor${release}GivesItsResults COMMAND promises_${release})
endforeach()
