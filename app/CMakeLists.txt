# Everything but main() is a library, so that the tests and benchmarks build scenes as the app does.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
file(GLOB_RECURSE assets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/*)
add_library(kinelab_app STATIC ${sources})
kinelab_warnings(kinelab_app)
kinelab_precompile(kinelab_app)
kinelab_guide_fuzzers(session/recording.cpp export/csv.cpp)
kinelab_embed(kinelab_app kinelab::app::embedded_asset ${assets})
target_compile_definitions(kinelab_app PRIVATE KINELAB_VERSION="${PROJECT_VERSION}" GLFW_INCLUDE_NONE)
target_link_libraries(kinelab_app
  PUBLIC kinelab::sim kinelab_render
  PRIVATE imgui_backends CLI11::CLI11 nlohmann_json::nlohmann_json PkgConfig::toml TBB::tbb Threads::Threads)

add_executable(kinelab main.cpp)
kinelab_warnings(kinelab)
target_link_libraries(kinelab PRIVATE kinelab_app)
