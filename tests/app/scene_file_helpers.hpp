#pragma once

#include <fmt/core.h>

#include "app/scene_file/scene_file.hpp"
#include "app/simulation/recording.hpp"
#include "tests/app/helpers.hpp"

namespace kinelab::test {

inline std::string scene_sample(const std::string& name) { return sample_path("scenes/" + name); }

// The text may name the meshes among the samples.
inline app::Simulation scene_from(const std::string& text,
                                  const std::vector<app::Assignment>& assignments = {}) {
  return app::Simulation(start_of(app::read_scene_text(scene_sample("a.toml"), text)).type(), assignments);
}

// What `kinelab run` writes with --csv. It must succeed with no warning.
inline app::CsvTable table_of_run(const std::string& file, std::vector<std::string> options) {
  options.insert(options.begin(), {"run", file, "--csv", "-"});
  const Outcome outcome = run_kinelab(options);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.errors, "");
  return app::parse_csv(outcome.output, file);
}

inline glm::dvec3 last_vector(const app::CsvTable& table, const std::string& prefix) {
  return {column(table, prefix + "x").back(), column(table, prefix + "y").back(),
          column(table, prefix + "z").back()};
}

}  // namespace kinelab::test
