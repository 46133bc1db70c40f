#pragma once

#include "app/plot/chart.hpp"
#include "app/simulation/simulation.hpp"

// A scene's probes against time, as --plot draws them.
namespace kinelab::app {

// Those that the window plots against time. A sweep has a curve for each run, so it takes only the last probe
// of each plot.
std::vector<std::string> default_probes(const Declaration& scene, bool is_sweep);

// Such as "energy (J)", for an axis that these probes share.
std::string axis_label(const Declaration& scene, std::span<const std::string> names);
// With no panels yet. It names the scene, and the settings that are not its defaults, apart from `varied`.
Chart titled_chart(const Settings& settings, std::span<const Assignment> varied = {});

// Some probes of one run, gathered a frame at a time.
class ProbeLog {
 public:
  // `varied` is what sets the run apart in a sweep.
  ProbeLog(const Simulation& start, std::vector<std::string> names, std::vector<Assignment> varied = {});

  // The memory that one frame takes, up to the making of the chart.
  double bytes_a_frame() const { return 64 * static_cast<double>(names_.size()); }
  void add(const Simulation& simulation, double time);
  void mark_diverged() { has_diverged_ = true; }

  // A panel for each unit, and a curve for each probe.
  Chart chart() const;
  // A panel for each probe, and a curve for each run.
  static Chart sweep_chart(std::span<const ProbeLog* const> runs);

 private:
  Curve curve(std::size_t probe, std::string label) const;
  std::string run_label() const;

  Settings start_;
  std::vector<std::string> names_;
  std::vector<Assignment> varied_;
  std::vector<double> times_;
  std::vector<std::vector<double>> values_;  // for each name
  bool has_diverged_ = false;
};

}  // namespace kinelab::app
