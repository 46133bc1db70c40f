# What keeps the build short. Most of a small file's time goes to the libraries' headers and templates, so the common
# headers are parsed once for all targets, and the files of one folder are compiled as one batch.
set(KINELAB_COMMON_HEADERS <algorithm> <cmath> <deque> <filesystem> <functional> <future> <map> <memory> <optional>
    <span> <string> <variant> <vector> <fmt/format.h> <fmt/ranges.h> <glm/gtc/quaternion.hpp> <glm/mat4x4.hpp>)
if(KINELAB_IS_X86 AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(APPEND KINELAB_COMMON_HEADERS <immintrin.h>)  # which every Highway kernel reads
endif()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
add_library(kinelab_headers STATIC ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(kinelab_headers PRIVATE fmt::fmt glm::glm)
target_precompile_headers(kinelab_headers PRIVATE ${KINELAB_COMMON_HEADERS})

# kinelab_sources(target patterns... [OPTIONS flags...] [READERS]) adds the files that match, also in subfolders, as
# one batch for each folder. The files of a batch share an unnamed namespace, so their private names must differ.
# READERS lets libFuzzer see their branches, which in the solvers would only slow the tests.
function(kinelab_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg READERS "" OPTIONS)
  if(arg_READERS AND KINELAB_SANITIZE)
    list(APPEND arg_OPTIONS -fsanitize=fuzzer-no-link)
  endif()
  if(arg_OPTIONS)
    list(APPEND arg_OPTIONS ${KINELAB_O2_TUNING})
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_UNPARSED_ARGUMENTS})
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${KINELAB_BATCHES} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} batch)
    file(STRINGS ${source} is_kernel REGEX "hwy/foreach_target.h" LIMIT_COUNT 1)
    if(KINELAB_BATCHES AND is_kernel)
      set_property(SOURCE ${source} PROPERTY HEADER_FILE_ONLY ON)
      list(APPEND kernel_batches ${batch})
      string(APPEND kernels_of_${batch} "#include \"${source}\"\n")
    elseif(KINELAB_BATCHES)
      set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${batch})
      set(source ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${batch}_cxx.cxx)
    endif()
    if(arg_OPTIONS)
      set_property(SOURCE ${source} PROPERTY COMPILE_OPTIONS ${arg_OPTIONS})
    endif()
    if(arg_READERS AND KINELAB_SANITIZE)  # Clang refuses a header that was compiled for other sanitizers
      set_property(SOURCE ${source} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
  # Highway includes a kernel's file once for each instruction set, and reads all its own headers each time. So the
  # kernels of a folder are a batch too, which names itself as the file to include.
  list(REMOVE_DUPLICATES kernel_batches)
  foreach(batch IN LISTS kernel_batches)
    set(file ${CMAKE_CURRENT_BINARY_DIR}/kernels_${batch}.cpp)
    set(name_itself "#undef HWY_TARGET_INCLUDE\n#define HWY_TARGET_INCLUDE \"${file}\"\n")
    file(CONFIGURE OUTPUT ${file} CONTENT "${name_itself}#include <hwy/foreach_target.h>\n${kernels_of_${batch}}${name_itself}")
    target_sources(${target} PRIVATE ${file})
    # A kernel is one long function, and with these checks of every pointer Clang takes minutes over it. The address
    # sanitizer still sees each access. At -O1 it would also check every lane of plain C++'s vectors.
    if(KINELAB_SANITIZE)
      set_source_files_properties(${file} PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                                  COMPILE_OPTIONS "-O2;-fno-sanitize=null,alignment,pointer-overflow,object-size")
    endif()
  endforeach()
endfunction()

# Takes files out of their batches and the batches' options, so that they are fully optimised.
function(kinelab_hot_sources)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "")
endfunction()

# A static library of our own code, to be filled by kinelab_sources.
function(kinelab_library target)
  add_library(${target} STATIC)
  kinelab_warnings(${target})
  target_link_libraries(${target} PUBLIC glm::glm fmt::fmt)
  target_precompile_headers(${target} REUSE_FROM kinelab_headers)
endfunction()
