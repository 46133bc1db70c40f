#include "app/converge/study.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>

#include "app/terminal/progress.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/require.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

using Samples = std::vector<std::vector<double>>;

constexpr int most_levels = 12;
constexpr int most_substeps_to_be_stable = 4096;
constexpr std::int64_t most_samples = 64;
// The reference is up to so many times as fine as the finest run. It is by RK4 if the scene offers that.
constexpr int rk4_refinement = 8, own_refinement = 16;
// An error counts only if it is this many times the reference's own.
constexpr double least_clearance = 3;
// Of a closed form in double precision, as a share of the quantity.
constexpr double exact_accuracy = 1e-14;

// From such an event on, every level would be the same run.
void refuse_changes_of(const Recording& recording, const std::string& name) {
  for (const auto& [step, event] : recording.events) {
    sim::require(std::ranges::count(assignments_of(event), name, &Assignment::name) == 0,
                 "the recording changes {} at step {}, so the study cannot choose it; remove that event",
                 name, step);
  }
}

std::vector<double> picked(std::span<const double> values, std::span<const std::size_t> places) {
  std::vector<double> result;
  for (const std::size_t place : places) result.push_back(values[place]);
  return result;
}

std::vector<double> coordinates_of_bodies(const Simulation& simulation) {
  const HasBody& owner = *simulation.scene().as<HasBody>();
  const std::vector<HasBody::Piece> pieces = owner.pieces();
  std::vector<double> result;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (pieces[i].is_character) continue;
    for (const glm::vec3& at : owner.positions(simulation.settings(), i))
      result.insert(result.end(), {at.x, at.y, at.z});
  }
  return result;
}

// The largest over time. For positions it is the root mean square of the particles' distances.
double distance_between(const Samples& a, const Samples& b, bool is_positions) {
  if (a.empty() || b.empty()) return std::numeric_limits<double>::quiet_NaN();
  double largest = 0;
  for (std::size_t time = 0; time < a.size(); ++time) {
    sim::require(a[time].size() == b[time].size(),
                 "the number of particles depends on the step; name some probes to judge the runs by");
    double sum = 0;
    for (std::size_t i = 0; i < a[time].size(); ++i) sum += std::pow(a[time][i] - b[time][i], 2);
    const double points = is_positions ? std::max(static_cast<double>(a[time].size()) / 3, 1.0) : 1;
    largest = std::max(largest, std::sqrt(sum / points));
  }
  return largest;
}

double largest_magnitude(const Samples& samples) {
  double largest = 0;
  for (const std::vector<double>& sample : samples) {
    for (const double value : sample) largest = std::max(largest, std::abs(value));
  }
  return largest;
}

}  // namespace

void StudyOptions::set_duration(double seconds) {
  sim::require(seconds > 0 && seconds <= 1e6, "the duration must be above 0 and at most 1e6 s, not {}",
               seconds);
  duration = seconds;
}

void StudyOptions::set_levels(std::int64_t count) {
  sim::require(count >= 3 && count <= most_levels, "there must be from 3 to {} levels, not {}", most_levels,
               count);
  levels = static_cast<int>(count);
}

void StudyOptions::set_reference(std::string_view name) {
  const std::string word = sim::lower_case(name);
  sim::require(word == "auto" || word == "exact" || word == "finer",
               "the reference is auto, exact or finer, not {}", sim::in_quotes(name));
  reference = word == "exact" ? Reference::exact : word == "finer" ? Reference::finer : Reference::automatic;
}

// What the runs of one scene are judged by.
struct Study::Criterion {
  std::vector<std::size_t> probes;        // with none, the positions
  std::vector<std::size_t> exact_probes;  // one for each of those, or none for a finer run
  std::string quantity = "the positions", unit = "m";
  std::string substeps_name, integrator_name;  // the second is empty if there is no choice
  std::int64_t steps = 1;
};

Study::Criterion Study::criterion_for(const Simulation& start) const {
  using enum StudyOptions::Reference;
  const Declaration& scene = start.declaration();
  Criterion criterion{.substeps_name = scene.solver_name("substeps")};
  sim::require(scene.find(criterion.substeps_name) != nullptr,
               "{} has no substeps, so there is no step to shorten", scene.name);
  if (const Parameter* choice = scene.find(scene.solver_name("integrator")); choice && !choice->is_idle)
    criterion.integrator_name = choice->name;
  const double steps = std::max(std::round(options_.duration / start.dt()), 1.0);
  sim::limits::require_within(steps, sim::limits::frames, "steps in the duration");
  criterion.steps = static_cast<std::int64_t>(steps);

  std::vector<Yardstick> yardsticks = options_.probes.empty() ? scene.yardsticks : std::vector<Yardstick>();
  for (const std::string& name : options_.probes) {
    const auto known = std::ranges::find(scene.yardsticks, name, &Yardstick::probe);
    yardsticks.push_back(known == scene.yardsticks.end() ? Yardstick{name} : *known);
  }
  const bool has_exact = !yardsticks.empty() && std::ranges::count(yardsticks, "", &Yardstick::exact) == 0;
  std::vector<std::string> names;
  for (const auto& [name, exact_name] : yardsticks) {
    criterion.probes.push_back(scene.place_of_probe(name));
    if (has_exact && options_.reference != finer)
      criterion.exact_probes.push_back(scene.place_of_probe(exact_name));
    const std::string& unit = scene.probes[criterion.probes.back()].unit;
    criterion.unit = names.empty() || unit == criterion.unit ? unit : "";
    names.push_back(name);
    criterion.quantity = fmt::format("{}", fmt::join(names, ", "));
  }
  sim::require(has_exact || options_.reference != exact, "{} has no exact solution for {}", scene.name,
               criterion.quantity);
  if (!yardsticks.empty()) return criterion;
  sim::require(start.body().has_value(), "{} has no particles; name some probes to judge it by", scene.name);
  const auto sample_bytes = static_cast<double>(coordinates_of_bodies(start).size() * sizeof(double));
  sim::limits::require_memory(sample_bytes * most_samples * (2 * options_.levels + 8), "the runs to compare");
  return criterion;
}

Study::Run Study::play(Recording recording, int substeps, const Criterion& criterion) const {
  recording.assignments.push_back({criterion.substeps_name, std::to_string(substeps)});
  Player player(recording);
  const Simulation& simulation = player.simulation;
  const std::int64_t steps_a_sample = (criterion.steps + most_samples - 1) / most_samples;
  Run run{substeps};
  std::chrono::duration<double, std::milli> time_taken{};
  std::vector<double> probes;
  Progress progress(fmt::format("{} substeps", substeps), criterion.steps);
  try {
    for (std::int64_t left = criterion.steps - 1; left >= 0; --left) {
      progress.advance();
      player.settle(recording.events);
      const auto start = std::chrono::steady_clock::now();
      player.simulation.step();
      time_taken += std::chrono::steady_clock::now() - start;
      if (left % steps_a_sample != 0) continue;
      simulation.measure(probes);
      run.samples.push_back(criterion.probes.empty() ? coordinates_of_bodies(simulation)
                                                     : picked(probes, criterion.probes));
      run.exact_samples.push_back(picked(probes, criterion.exact_probes));
    }
  } catch (const sim::Diverged&) {
    return {.substeps = substeps, .cost = std::numeric_limits<double>::quiet_NaN()};
  }
  const auto* counter = simulation.scene().as<CountsEvaluations>();
  run.cost = counter ? static_cast<double>(counter->evaluations()) : time_taken.count();
  return run;
}

const Study::Run& Study::finer_run(const Recording& start, int substeps, const Criterion& criterion) {
  Recording finer = start;
  if (!criterion.integrator_name.empty()) {
    for (Assignment& assignment : finer.assignments) {
      if (assignment.name == criterion.integrator_name) assignment.value = "rk4";
    }
    finer.assignments.push_back({criterion.integrator_name, "rk4"});
  }
  std::string key = std::to_string(substeps);
  for (const auto& [name, value] : finer.assignments) key += fmt::format("\n{}={}", name, value);
  if (!finer_runs_.contains(key)) finer_runs_[key] = play(std::move(finer), substeps, criterion);
  return finer_runs_[key];
}

// Halving the step makes a run more accurate only until rounding takes over, which in single precision is
// soon. So the reference is the run that differs least from the one before it.
Study::Reference Study::finer_reference(const Recording& start, int least_substeps, int most_substeps,
                                        const Criterion& criterion) {
  constexpr int most_halvings_in_vain = 3;
  Reference best{nullptr, std::numeric_limits<double>::infinity()};
  for (int substeps = least_substeps, in_vain = 0; in_vain < most_halvings_in_vain; substeps *= 2) {
    if (substeps >= std::max(most_substeps, best.run ? 0 : most_substeps_to_be_stable)) break;
    const Run& finer = finer_run(start, 2 * substeps, criterion);
    const double difference = distance_between(finer_run(start, substeps, criterion).samples, finer.samples,
                                               criterion.probes.empty());
    in_vain = difference >= best.error ? in_vain + 1 : 0;
    if (difference < best.error) best = {&finer, difference};
  }
  if (best.run == nullptr) throw sim::Diverged("the finer run that was to be the reference diverged");
  return best;
}

Convergence Study::measure(const Recording& start) {
  const Simulation first = Player(start).simulation;
  warn_of_each(first.scene().warnings());
  const Criterion criterion = criterion_for(first);
  for (const std::string& name : {criterion.substeps_name, criterion.integrator_name})
    refuse_changes_of(start, name);
  Convergence result{.label = criterion.integrator_name.empty()
                                  ? first.declaration().name
                                  : to_text(first.settings().named(criterion.integrator_name)),
                     .is_against_exact = !criterion.exact_probes.empty(),
                     .reference = criterion.exact_probes.empty() ? "a much finer run" : "the exact solution",
                     .quantity = criterion.quantity,
                     .unit = criterion.unit,
                     .cost_unit = first.scene().as<CountsEvaluations>() ? "evaluations of the force" : "ms"};

  // Runs that diverge before the first good one do not count as levels.
  std::vector<Run> runs;
  int substeps =
      std::max(static_cast<int>(std::get<double>(first.settings().named(criterion.substeps_name))), 1);
  const int most_substeps = std::max(substeps, most_substeps_to_be_stable);
  for (int levels = 0; levels < options_.levels && (levels > 0 || substeps <= most_substeps); substeps *= 2) {
    runs.push_back(play(start, substeps, criterion));
    if (levels > 0 || !runs.back().samples.empty()) ++levels;
  }

  Reference reference{nullptr, exact_accuracy * largest_magnitude(runs.back().exact_samples)};
  if (!result.is_against_exact && std::ranges::any_of(runs, [](const Run& run) { return run.cost >= 0; })) {
    const bool by_rk4 = !criterion.integrator_name.empty();
    const int finest = runs.back().substeps;
    reference = finer_reference(start, runs[0].substeps, finest * (by_rk4 ? rk4_refinement : own_refinement),
                                criterion);
    const bool is_finer = reference.run->substeps > finest;
    if (!is_finer) result.reference = "a more accurate run";
    result.reference_detail =
        fmt::format(" ({}in steps of {:.3g} s, good to about {:.1g}{})", by_rk4 ? "rk4 " : "",
                    first.dt() / reference.run->substeps, reference.error,
                    is_finer ? "" : "; a finer run has more rounding error");
  }
  for (const Run& run : runs) {
    result.steps.push_back(first.dt() / run.substeps);
    result.errors.push_back(distance_between(
        run.samples, reference.run ? reference.run->samples : run.exact_samples, criterion.probes.empty()));
    result.costs.push_back(run.cost);
  }
  result.order = order_from(result.errors, least_clearance * reference.error);
  return result;
}

}  // namespace kinelab::app
