# The scenes, and what runs and records them. OpenGL is neither linked nor on the include path.
file(GLOB_RECURSE assets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/*)
kinelab_library(kinelab_scenes)
kinelab_sources(kinelab_scenes scene/*.cpp gallery/*.cpp terminal/*.cpp)
kinelab_sources(kinelab_scenes simulation/*.cpp scene_file/*.cpp READERS)
set_property(SOURCE simulation/allocation.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
kinelab_embed(kinelab_scenes kinelab::app::embedded_asset ${assets})
target_link_libraries(kinelab_scenes PUBLIC kinelab::sim kinelab_draw PkgConfig::toml PRIVATE Threads::Threads)
target_compile_definitions(kinelab_scenes PRIVATE KINELAB_VERSION="${PROJECT_VERSION}")

# All the rest but main() is a library too, so that the tests and benchmarks can call it.
kinelab_library(kinelab_app)
kinelab_sources(kinelab_app compare/*.cpp workbench/*.cpp)
kinelab_sources(kinelab_app export/*.cpp READERS)
# These spend their time in libraries or waiting for the user, so more optimisation would only lengthen the build.
kinelab_sources(kinelab_app batch/*.cpp window/*.cpp OPTIONS -O1)
kinelab_sources(kinelab_app cli/*.cpp OPTIONS -Og)
target_compile_definitions(kinelab_app PRIVATE KINELAB_VERSION="${PROJECT_VERSION}" GLFW_INCLUDE_NONE)
target_link_libraries(kinelab_app
  PUBLIC kinelab_scenes kinelab_render
  PRIVATE imgui_backends CLI11::CLI11 nlohmann_json::nlohmann_json TBB::tbb Threads::Threads)

add_executable(kinelab main.cpp)
kinelab_warnings(kinelab)
target_link_libraries(kinelab PRIVATE kinelab_app)
