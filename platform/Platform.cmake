# How the build differs by system. It sets:
#   KINELAB_FAMILY            posix or windows
#   KINELAB_SYSTEM_SOURCES    files, processes and the terminal, for the sim library
#   KINELAB_HEADLESS_SOURCE   an OpenGL context with no window on show, and KINELAB_HEADLESS_LIBRARY, which that links
#   KINELAB_PROGRAM_SOURCES   what each program adds to its own sources
#   KINELAB_IS_LINUX          whether the tests of the app can run
#   KINELAB_IS_X86, KINELAB_O2_TUNING
if(MSVC)
  message(FATAL_ERROR "kinelab needs GCC or Clang. On Windows, use MinGW-w64; see docs/systems.md.")
endif()

set(here ${CMAKE_CURRENT_LIST_DIR})
set(KINELAB_FAMILY posix)
set(KINELAB_IS_LINUX OFF)

if(WIN32)
  enable_language(RC)
  set(KINELAB_FAMILY windows)
  add_library(kinelab_manifest OBJECT ${here}/windows/program.rc)
  set(KINELAB_PROGRAM_SOURCES $<TARGET_OBJECTS:kinelab_manifest>)
  set(KINELAB_HEADLESS_SOURCE ${here}/opengl/wgl.cpp)
  set(KINELAB_HEADLESS_LIBRARY opengl32)
  # GCC spills AVX registers with aligned moves, but cannot align Windows's stack for them (its bug 54412). And a
  # batch may have more sections than an ordinary object file can hold.
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wa,-muse-unaligned-vector-move,-mbig-obj>")
  # One file that needs no DLL but Windows's own, with the 8 MiB of stack that the limits on nesting count on.
  add_link_options(-static LINKER:--stack,8388608)
elseif(APPLE)
  set(KINELAB_HEADLESS_SOURCE ${here}/opengl/cgl.cpp)
  find_library(KINELAB_HEADLESS_LIBRARY OpenGL REQUIRED)
else()
  set(KINELAB_IS_LINUX ON)
  set(KINELAB_HEADLESS_SOURCE ${here}/opengl/egl.cpp)
  find_library(KINELAB_HEADLESS_LIBRARY EGL REQUIRED)
  # Functions that could go into a shared object may then still inline each other.
  add_compile_options(-fno-semantic-interposition)
endif()

set(KINELAB_SYSTEM_SOURCES ${here}/float_mode.cpp ${here}/${KINELAB_FAMILY}/*.cpp)

# Outside the kernels, x86-64 rounds a product before it adds to it. Other processors are made to do the same.
string(REGEX MATCH "x86_64|AMD64" KINELAB_IS_X86 ${CMAKE_SYSTEM_PROCESSOR})
if(NOT KINELAB_IS_X86)
  add_compile_options(-ffp-contract=off)
endif()

# What -O2 implies for the processor. A later GCC refuses the precompiled header for a file at -O1 that lacks these.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  if(KINELAB_IS_X86 AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    set(KINELAB_O2_TUNING -munroll-only-small-loops -mvzeroupper)
  elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64 AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 14)
    set(KINELAB_O2_TUNING -mearly-ra=all)
  endif()
endif()
