// Runs a scene at shorter and shorter steps, to see how fast its error falls.
#pragma once

#include <map>

#include "app/converge/order.hpp"
#include "app/simulation/player.hpp"

namespace kinelab::app {

struct StudyOptions {
  enum class Reference { automatic, exact, finer };

  double duration = 1;  // s
  int levels = 5;       // runs that do not diverge, each with half the step of the one before
  Reference reference = Reference::automatic;
  std::vector<std::string> probes;  // to judge by, in place of the scene's own choice

  // Each takes what a user gave, and throws sim::InputError if that makes no sense.
  void set_duration(double seconds);
  void set_levels(std::int64_t count);
  void set_reference(std::string_view name);
};

struct Convergence {
  std::string label;
  // For each run. The error of one that diverged is NaN, and so is its cost.
  std::vector<double> steps, errors, costs;
  Order order;
  bool is_against_exact = false;
  // In words, as in "the exact solution", "theta", "rad" and "evaluations of the force".
  std::string reference, quantity, unit, cost_unit;
  std::string reference_detail;  // to follow `reference`
};

class Study {
 public:
  explicit Study(StudyOptions options) : options_(std::move(options)) {}

  // Throws sim::InputError if the scene has no step to shorten, or nothing to be judged by.
  Convergence measure(const Recording& start);

 private:
  struct Run {
    int substeps = 0;
    std::vector<std::vector<double>> samples, exact_samples;  // in time; none if it diverged
    double cost = 0;
  };
  struct Reference {
    const Run* run;  // null for the exact solution
    double error;    // an estimate of its own
  };
  struct Criterion;

  Criterion criterion_for(const Simulation& start) const;
  Run play(Recording recording, int substeps, const Criterion& criterion) const;
  const Run& finer_run(const Recording& start, int substeps, const Criterion& criterion);
  Reference finer_reference(const Recording& start, int least_substeps, int most_substeps,
                            const Criterion& criterion);

  StudyOptions options_;
  std::map<std::string, Run> finer_runs_;  // by their settings, since methods that are compared share them
};

}  // namespace kinelab::app
