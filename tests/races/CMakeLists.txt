# The threaded solvers, compiled again with ThreadSanitizer. It takes GCC: Clang 14's does not watch vectors of
# more than 16 bytes. What else they need comes from the ordinary library.
file(GLOB_RECURSE solvers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sim/*.cpp)
list(FILTER solvers EXCLUDE REGEX "/sim/(gltf|io|mocap|ode|rig|script|skin)/|/sim/core/parallel.cpp$")
add_executable(races EXCLUDE_FROM_ALL races.cpp plain_threads.cpp)
kinelab_sources(races ${solvers})
target_precompile_headers(races PRIVATE ${KINELAB_COMMON_HEADERS})
target_compile_definitions(races PRIVATE $<TARGET_PROPERTY:kinelab_sim,COMPILE_DEFINITIONS>)
target_compile_options(races PRIVATE -fsanitize=thread -O1 -g1)
target_link_options(races PRIVATE -fsanitize=thread)
target_link_libraries(races PRIVATE kinelab::sim hwy::hwy TBB::tbb Eigen3::Eigen)
set_target_properties(races PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
