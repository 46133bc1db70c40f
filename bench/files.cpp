// Scene files: what they cost beside a built-in scene, with a large mesh, and with many bodies.
#include <fmt/core.h>

#include "app/scene_file/geometries.hpp"
#include "app/scene_file/scene_file.hpp"
#include "app/simulation/recording.hpp"
#include "bench/bench.hpp"

namespace kinelab::bench {

namespace {

app::Simulation started(const std::string& text, const std::map<std::string, std::string>& meshes = {}) {
  return app::Simulation(start_of(app::read_scene_copy("bench.toml", text, meshes)).type());
}

// Each turn takes the same frames from the start, and measures each as `run` does.
std::pair<double, double> frame_times(const app::Simulation& ours, const app::Simulation& theirs,
                                      int frames) {
  const auto play = [frames](app::Simulation simulation) {
    std::vector<double> probes;
    for (int frame = 0; frame < frames; ++frame) {
      simulation.step();
      simulation.measure(probes);
    }
  };
  const auto [our_time, their_time] = least_in_turns(
      3, [&] { play(ours); }, [&] { play(theirs); });
  return {our_time / frames, their_time / frames};
}

void lattice_against_built_in() {
  const app::Simulation file = started(R"(
    world = {drag = 1.2, friction = 0.4}
    pin.corners = {body = "sheet", indices = [0, 50]}
    [lattice.sheet]
    count = [51, 1, 51]
    position = [0, 1.45, 0]
    spring = 2500
    damper = 0.05
    shear = 0.002
    bend = 0.002
    friction = 0.4)");
  const auto [ours, theirs] = frame_times(file, app::Simulation("hanging-cloth"), 120);
  report("A scene file's lattice, 51 × 51, a frame", ours, "`hanging-cloth`", theirs, "the same sheet");
}

void mesh_against_sphere() {
  const std::string sheet = R"(
    world.drag = 2
    cloth.sheet = {size = [0.99, 0.99], edge = 0.01, position = [0, 0.65, 0]}
    [collider.ball]
    position = [0, 0.35, 0]
  )";
  const render::Geometry ball = app::sphere_geometry(159);
  const app::Simulation on_mesh =
      started(sheet + "mesh = 'ball.obj'\nscale = 0.25",
              {{"ball.obj", app::plain_obj_text(ball.positions, ball.triangles, {})}});
  const auto [ours, theirs] = frame_times(on_mesh, started(sheet + "radius = 0.25"), 90);
  report(fmt::format("A sheet of 100 × 100 on a mesh of {} triangles, a frame", ball.triangles.size()), ours,
         "on a sphere", theirs, "the mesh is the same sphere");
}

// Sheets, ropes and balls in turn, each falling on the ground in a square of its own.
std::string field_of(int bodies) {
  const char* const kinds[] = {
      "cloth.b{}]\nsize = [0.4, 0.4]\nedge = 0.025\nrotation = [20, 0, 10]",
      "rope.b{}]\nfrom = [-0.2, 0, 0]\nto = [0.2, 0.1, 0]\nsegments = 12\nstretch = 200", "ball.b{}]",
      "cloth.b{}]\nradius = 0.2\nedge = 0.025", "lattice.b{}]\nsize = [0.2, 0.2, 0.2]\ncount = [4, 4, 4]"};
  std::string text;
  for (int i = 0; i < bodies; ++i)
    text += "[" + fmt::format(fmt::runtime(kinds[i % 5]), i) +
            fmt::format("\nposition = [{}, 0.3, {}]\n", i % 10, i / 10);
  return text;
}

void many_bodies() {
  const auto weighed = [](int bodies) {
    const double before = megabytes_in_use();
    app::Simulation simulation = started(field_of(bodies));
    simulation.step();
    return std::pair(std::move(simulation), megabytes_in_use() - before);
  };
  const auto [few, few_memory] = weighed(10);
  const auto [many, many_memory] = weighed(100);
  const auto [ours, theirs] = frame_times(many, few, 60);
  report("A scene file of 100 bodies, a frame", ours, "ten of 10 bodies", 10 * theirs,
         fmt::format("memory {:.1f} MB, {:.1f} times that of 10", many_memory, many_memory / few_memory));
}

}  // namespace

void scene_files() {
  lattice_against_built_in();
  mesh_against_sphere();
  many_bodies();
}

}  // namespace kinelab::bench
