// Whole scenes against the clock.
#include <fmt/core.h>

#include <numeric>

#include "bench/bench.hpp"
#include "sim/core/contact_timer.hpp"
#include "tests/support/files.hpp"

namespace kinelab::bench {

namespace {

// Every run takes the same steps, so a frame's least time over a few runs leaves out the machine's hiccups.
// Frames in which the cloth sleeps cost nothing, and are left out.
void against_the_clock(const std::string& name, const std::string& scene,
                       const std::vector<app::Assignment>& settings) {
  std::vector<double> times(360, 1e300);
  double all_runs = 0;
  const double contact_before = sim::ContactTimer::total_seconds();
  for (int run = 0; run < 3; ++run) {
    app::Simulation simulation(scene, settings);
    for (std::size_t frame = 0; frame < times.size(); ++frame) {
      if (scene == "cloth" && frame % 90 == 0) simulation.apply(app::KeyPress{"r"});
      const double time = milliseconds_of([&] { simulation.step(); });
      times[frame] = std::min(times[frame], time);
      all_runs += time;
    }
  }
  const double worst = std::ranges::max(times);
  std::erase_if(times, [&](double time) { return time < worst / 200; });
  const double mean = std::reduce(times.begin(), times.end()) / static_cast<double>(times.size());
  report(name + ", a frame", mean, "real time", 1000 / 60.0,
         fmt::format("worst {:.1f} ms, {:.1f} times the mean; {:.0f}% is contact", worst, worst / mean,
                     1e5 * (sim::ContactTimer::total_seconds() - contact_before) / all_runs));
}

void against_the_clock(const std::string& scene, int columns, int rows,
                       const std::string& integrator = "auto") {
  const std::string method = integrator == "auto" ? "" : fmt::format(" under `{}`", integrator);
  against_the_clock(
      fmt::format("`{}`{}, {} × {}", scene, method, columns, rows), scene,
      {{"columns", std::to_string(columns)}, {"rows", std::to_string(rows)}, {"integrator", integrator}});
}

void time_dress(const std::string& name, const std::vector<app::Assignment>& settings) {
  const app::Simulation start("dress", settings);
  const std::size_t vertices =
      start.scene().as<app::HasMeshes>()->meshes(start.settings())[0].part.positions.size();
  against_the_clock(fmt::format("`dress`, {}, {} vertices", name, vertices), "dress", settings);
}

}  // namespace

void clothes() {
  time_dress("walking", {});
  time_dress("walking", {{"edge", "0.0127"}});
  time_dress("running", {{"animation", "run"}});
  if (!std::filesystem::exists(test::reference_path(""))) return;
  for (const std::string dress : {"dress_5k", "dress_10k"}) {
    time_dress("a captured walk on `woman.glb`",
               {{"character", test::reference_path("characters/woman.glb")},
                {"motion", test::reference_path("mocap/cmu_02_01_walk.amc")},
                {"mesh", test::reference_path("garments/" + dress + ".obj")},
                {"pinned_top", "0.02"}});
  }
}

void real_time_scenes() {
  against_the_clock("cloth", 65, 65);
  against_the_clock("cloth", 129, 129);
  against_the_clock("drape", 55, 55);
  against_the_clock("drape", 100, 100);
  against_the_clock("pile", 23, 111);
  against_the_clock("pile", 46, 221);
  against_the_clock("hanging-cloth", 51, 51);
  against_the_clock("trampoline", 51, 51);
  for (const char* integrator : {"implicit-euler", "xpbd"}) {
    against_the_clock("cloth", 65, 65, integrator);
    against_the_clock("hanging-cloth", 51, 51, integrator);
  }
}

}  // namespace kinelab::bench
