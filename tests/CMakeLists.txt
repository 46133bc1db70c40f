find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
kinelab_warnings(test_support)
target_compile_definitions(test_support PRIVATE KINELAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                KINELAB_EXECUTABLE="$<TARGET_FILE:kinelab>")
target_link_libraries(test_support PUBLIC kinelab::sim GTest::gmock GTest::gtest_main rapidcheck hwy::hwy)

# Each folder of tests is one program, which links only the layer that it is under:
# tests/sim/fluid becomes test_sim_fluid.
file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM tests REPLACE "/[^/]+$" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  string(MAKE_C_IDENTIFIER test_${folder} program)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${program} ${sources})
  kinelab_warnings(${program})
  target_compile_options(${program} PRIVATE -O1)
  target_link_libraries(${program} PRIVATE test_support)
  if(folder MATCHES "^render")
    target_link_libraries(${program} PRIVATE kinelab_render)
  elseif(folder MATCHES "^app")
    target_link_libraries(${program} PRIVATE kinelab_app nlohmann_json::nlohmann_json)
    add_dependencies(${program} kinelab)
  endif()
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 900)
endforeach()
