#pragma once

#include "app/export/csv.hpp"
#include "app/simulation/simulation.hpp"
#include "sim/io/image.hpp"
#include "sim/io/input_file.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"

namespace kinelab::test {

inline void run_steps(app::Simulation& simulation, int steps) {
  for (int i = 0; i < steps; ++i) simulation.step();
}

// Takes a Timeline or a Workbench all the way to a time.
template <class Run>
void go_to(Run& run, double time) {
  while (!run.approach(time)) {
  }
}

inline double probe(const app::Simulation& simulation, std::string_view name) {
  std::vector<double> values;
  simulation.measure(values);
  const auto& probes = simulation.declaration().probes;
  return values.at(std::ranges::find(probes, name, &app::Probe::name) - probes.begin());
}

inline app::Body body_of(const app::Simulation& simulation) { return simulation.body().value(); }

// The probes, and the place of everything that is drawn.
std::vector<double> fingerprint(const app::Simulation& simulation);

// The mouse straight above a point.
inline app::Pointer pointing_at(glm::vec3 point) { return {point + glm::vec3(0, 3, 0), {0, -1, 0}}; }

inline app::CsvTable read_table(const std::string& path) {
  return app::parse_csv(sim::read_file(path), path);
}
std::vector<double> column(const app::CsvTable& table, const std::string& name);
inline sim::Image read_image(const std::string& path) {
  return sim::decode_image(sim::read_file(path), path);
}

// Runs kinelab, and fails with its message unless it succeeds.
testing::AssertionResult runs(const std::vector<std::string>& arguments);

std::vector<std::string> scene_names();
// Of the scenes and examples that the gallery finds.
std::vector<std::string> catalogue_names(std::string_view query);
// A name that GoogleTest accepts.
inline std::string test_name(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::ranges::replace_if(
      name, [](char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

}  // namespace kinelab::test
