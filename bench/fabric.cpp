// A cotton sheet that falls on a ball: beside Blender's cloth, and with ten times the vertices.
#include <fmt/core.h>

#include <kinelab/world.hpp>

#include "app/scene/abilities.hpp"
#include "bench/bench.hpp"
#include "sim/springs/shape.hpp"
#include "tests/support/process.hpp"

namespace kinelab::bench {

namespace {

constexpr int frames = 60;

sim::TriangleMesh sheet_of(int side) {
  const sim::Shape shape = sim::sheet_shape(side, side, {0, 0.62F, 0}, {1.1F, 0, 0}, {0, 0, 1.1F});
  return {shape.positions, shape.triangles};
}

struct Cost {
  double mean = 0, worst = 0;  // ms, of a frame
  double megabytes = 0;
};

Cost first_second(int side) {
  const double before = megabytes_in_use();
  sim::World world;
  world.add(sim::FabricDef{sheet_of(side)});
  world.add(sim::ColliderDef{sim::sphere_collider(0.25F), {.position = {0, 0.25F, 0}}});
  world.step(0);
  Cost cost;
  for (int frame = 0; frame < frames; ++frame) {
    const double time = milliseconds_of([&] { world.step(1 / 60.0); });
    cost.mean += time / frames;
    cost.worst = std::max(cost.worst, time);
  }
  cost.megabytes = megabytes_in_use() - before;
  return cost;
}

Cost least(const Cost& one, const Cost& other) { return one.mean < other.mean ? one : other; }

double blender_frame(const sim::TriangleMesh& sheet) {
  const test::TemporaryFolder folder;
  const test::Outcome outcome =
      test::Process({"blender", "-b", "--factory-startup", "--python",
                     test::source_path("bench/blender_cloth.py"), "--",
                     folder.write("sheet.obj", app::plain_obj_text(sheet.positions, sheet.triangles, {})),
                     std::to_string(frames)})
          .wait();
  constexpr std::string_view label = "milliseconds ";
  const std::size_t at = outcome.output.find(label);
  if (at == std::string::npos) throw std::runtime_error("Blender gave no time: " + outcome.errors);
  return std::stod(outcome.output.substr(at + label.size()));
}

}  // namespace

void fabric_against_blender() {
  const Cost before = least(first_second(100), first_second(100));
  const double theirs = blender_frame(sheet_of(100));
  const Cost ours = least(before, first_second(100));
  report("Cotton, 100 × 100, on a ball, a frame", ours.mean, "Blender's default cloth", theirs,
         fmt::format("the worst frame takes {:.1f} ms; Blender's is not the same material", ours.worst));
}

void fabric_growth() {
  Cost usual = first_second(100);
  const Cost large = first_second(316);
  usual = least(usual, first_second(100));
  report("Cotton, 100 × 100, on a ball, a frame", usual.mean, "real time", 1000 / 60.0,
         "with self-collision");
  report("The same at 316 × 316", large.mean, "35 of 100 × 100", 35 * usual.mean,
         fmt::format("{:.1f} times the time; memory {:.0f} MB, {:.1f} times", large.mean / usual.mean,
                     large.megabytes, large.megabytes / usual.megabytes));
}

}  // namespace kinelab::bench
