find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
# The tests of the app start shells and drive X11, as only Linux can.
set(layers sim app)
if(NOT KINELAB_IS_LINUX)
  set(layers sim)
  list(FILTER support EXCLUDE REGEX "/process.cpp$")
endif()
add_library(test_support STATIC ${support})
kinelab_warnings(test_support)
target_compile_definitions(test_support PRIVATE KINELAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                KINELAB_EXECUTABLE="$<TARGET_FILE:kinelab>")
target_compile_definitions(test_support PUBLIC KINELAB_SANITIZE=$<BOOL:${KINELAB_SANITIZE}>)
target_link_libraries(test_support PUBLIC kinelab::sim GTest::gmock rapidcheck hwy::hwy)

# Mesa leaks from libraries that it unloads, which LeakSanitizer can neither name nor always survive.
set(sim_checks_leaks 1)
set(app_checks_leaks 0)

# Each layer's tests are one program, which links only that layer.
foreach(layer IN LISTS layers)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  add_executable(test_${layer} ${sources} ${KINELAB_PROGRAM_SOURCES})
  kinelab_warnings(test_${layer})
  target_precompile_headers(test_${layer} PRIVATE ${KINELAB_COMMON_HEADERS} <gmock/gmock.h>)
  # The tests' own code is not what the sanitizers are for, and checking it would double their build.
  target_compile_options(test_${layer} PRIVATE "$<IF:$<BOOL:${KINELAB_SANITIZE}>,-O0;-fno-sanitize=undefined,-O1>")
  set_target_properties(test_${layer} PROPERTIES UNITY_BUILD ${KINELAB_BATCHES} UNITY_BUILD_BATCH_SIZE 10)
  target_link_libraries(test_${layer} PRIVATE test_support kinelab_${layer} GTest::gtest_main nlohmann_json::nlohmann_json)
  set_target_properties(test_${layer} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  gtest_discover_tests(test_${layer} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 600 ENVIRONMENT ASAN_OPTIONS=detect_leaks=${${layer}_checks_leaks})
endforeach()
target_sources(test_sim PRIVATE platform/${KINELAB_FAMILY}_test.cpp platform/any_test.cpp)
# So that a kernel's test knows which instruction sets there are.
get_target_property(kernel_definitions kinelab_sim COMPILE_DEFINITIONS)
target_compile_definitions(test_sim PRIVATE ${kernel_definitions})

# CTest lists the tests that skipped, but not why.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/CTestCustom.cmake @ONLY CONTENT [[
if(NOT EXISTS "$ENV{KINELAB_REFERENCE}" AND (DEFINED ENV{KINELAB_REFERENCE}
                                             OR NOT EXISTS "@PROJECT_SOURCE_DIR@/../shared/reference"))
  set(CTEST_CUSTOM_POST_TEST "echo The reference files are absent, so their tests skip. See docs/testing.md.")
endif()
]])

if(NOT KINELAB_IS_LINUX)
  return()
endif()

find_library(KINELAB_XLIB X11 REQUIRED)
# In a batch, Xlib's macros would take other files' names, and our operator delete would be inlined.
set_source_files_properties(app/x_client.cpp app/allocation.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(test_app kinelab)
target_link_libraries(test_app PRIVATE ${KINELAB_XLIB})
target_sources(test_app PRIVATE promises/promises_test.cpp)

add_executable(scenes_alone scenes_alone.cpp)
kinelab_warnings(scenes_alone)
target_link_libraries(scenes_alone PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,kinelab_scenes>")
set_target_properties(scenes_alone PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME Scenes.RunWithoutOpenGL COMMAND scenes_alone)

if(NOT KINELAB_SANITIZE)
  add_subdirectory(promises)
  add_subdirectory(races)
endif()

if(KINELAB_PYTHON)
  file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
  foreach(file IN LISTS python_tests)
    cmake_path(GET file STEM name)
    add_test(NAME Python.${name} COMMAND ${KINELAB_PYTHON} -B -m pytest -q -p no:cacheprovider ${file})
    set_tests_properties(Python.${name} PROPERTIES TIMEOUT 600
                         ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;KINELAB=$<TARGET_FILE:kinelab>")
  endforeach()
endif()

if(KINELAB_SANITIZE)
  add_executable(fuzz_readers fuzz/readers.cpp)
  kinelab_warnings(fuzz_readers)
  target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_readers PRIVATE test_support kinelab_app)
  set_target_properties(fuzz_readers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()
