cmake_minimum_required(VERSION 3.25)
project(kinelab VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A real-time workbench for computer animation")

option(KINELAB_TESTS "Build the tests" ON)
option(KINELAB_BENCH "Build the benchmarks, which need Bullet and FFTW" OFF)
option(KINELAB_BATCHES "Compile each folder as one file: a quicker first build, but a slower one after an edit" ON)
option(KINELAB_WERROR "Treat compiler warnings as errors" OFF)
option(KINELAB_SANITIZE "Build with the address and undefined-behaviour sanitizers, and the fuzzers; needs Clang" OFF)
set(KINELAB_PYTHON "" CACHE FILEPATH "The interpreter to build the Python module for; with none it is left out")

include(cmake/Compiler.cmake)
include(platform/Platform.cmake)
include(cmake/Embed.cmake)

add_subdirectory(third_party)
include(cmake/Sources.cmake)
add_subdirectory(sim)
add_subdirectory(render)
add_subdirectory(app)
if(KINELAB_PYTHON)
  add_subdirectory(app/python)
endif()

include(cmake/Install.cmake)

if(KINELAB_TESTS OR KINELAB_BENCH)
  enable_testing()
  add_subdirectory(tests)
endif()
if(KINELAB_BENCH)
  add_subdirectory(bench)
endif()
