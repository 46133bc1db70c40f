#pragma once

#include "app/converge/study.hpp"
#include "app/plot/chart.hpp"

namespace kinelab::app {

// A table of each method's runs, and then of the orders.
std::string convergence_report(std::span<const Convergence> results, double duration);
// Error against step, and against cost.
Chart convergence_chart(std::span<const Convergence> results, const std::string& scene, double duration);

// An empty path is an output that was not asked for.
struct ConvergeOutputs {
  std::string plot, csv;
  int width = 1280, height = 720;
};

// `kinelab converge`: a study for every combination of the variations.
void converge_command(const Recording& start, const std::vector<Variation>& variations,
                      const StudyOptions& options, const ConvergeOutputs& outputs);

}  // namespace kinelab::app
