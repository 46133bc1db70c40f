# The app spends its time in the solvers and the renderer, so more optimisation than this would only lengthen the
# build. Its few files that loop over particles or pixels are the hot sources.

# The scenes, and what runs and records them. OpenGL is neither linked nor on the include path.
file(GLOB_RECURSE assets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/*)
kinelab_library(kinelab_scenes)
kinelab_sources(kinelab_scenes scene/*.cpp gallery/*.cpp terminal/*.cpp OPTIONS -O1)
kinelab_sources(kinelab_scenes cloth/*.cpp)
kinelab_sources(kinelab_scenes simulation/*.cpp scene_file/*.cpp OPTIONS -O1 READERS)
kinelab_hot_sources(gallery/fluid_views.cpp gallery/particles.cpp gallery/soft/soft_scene.cpp scene_file/view.cpp)
kinelab_embed(kinelab_scenes kinelab::app::embedded_asset ${assets})
target_link_libraries(kinelab_scenes PUBLIC kinelab::sim kinelab_draw tomlplusplus::tomlplusplus PRIVATE Threads::Threads)
target_compile_definitions(kinelab_scenes PRIVATE KINELAB_VERSION="${PROJECT_VERSION}")

# All the rest but main() is a library too, so that the tests and benchmarks can call it.
kinelab_library(kinelab_app)
kinelab_sources(kinelab_app batch/*.cpp compare/*.cpp converge/*.cpp plot/*.cpp window/*.cpp workbench/*.cpp
                OPTIONS -O1)
kinelab_sources(kinelab_app export/*.cpp OPTIONS -O1 READERS)
target_sources(kinelab_app PRIVATE ${PROJECT_SOURCE_DIR}/platform/desktop.cpp)
kinelab_hot_sources(compare/compare_frames.cpp)
kinelab_sources(kinelab_app cli/*.cpp OPTIONS -Og)
target_compile_definitions(kinelab_app PRIVATE KINELAB_VERSION="${PROJECT_VERSION}" GLFW_INCLUDE_NONE)
target_link_libraries(kinelab_app
  PUBLIC kinelab_scenes kinelab_render
  PRIVATE imgui_backends CLI11::CLI11 nlohmann_json::nlohmann_json stb TBB::tbb Threads::Threads)

add_executable(kinelab main.cpp ${KINELAB_PROGRAM_SOURCES})
kinelab_warnings(kinelab)
target_link_libraries(kinelab PRIVATE kinelab_app)
