#include "app/workbench/workbench.hpp"

#include <fmt/core.h>

#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"

namespace kinelab::app {

Workbench::Workbench(const Recording& recording) : swept_(recording.swept) {
  if (recording.arrangement != Arrangement::none)
    mode_ = recording.arrangement == Arrangement::sweep ? Mode::sweep : Mode::branch;
  const std::size_t budget = Timeline::default_budget / (1 + recording.others.size());
  for (ComparedRun& run : runs_of(recording)) runs_.emplace_back(std::move(run.recording), budget);
}

// One run may refuse what those before it have taken. A single timeline takes an event whole or not at all,
// so it needs no copy.
bool Workbench::apply(const Event& event) {
  if (mode_ == Mode::single && !runs_[0].is_in_past()) return apply_to_each(event);
  Workbench before = *this;
  try {
    return apply_to_each(event);
  } catch (...) {
    *this = std::move(before);
    throw;
  }
}

bool Workbench::apply_to_each(Event event) {
  runs_[0].settle();
  if (const auto* press = std::get_if<KeyPress>(&event)) {
    if (auto assignment = simulation().assignment_of_key(press->key)) event = std::move(*assignment);
  }
  const auto* change = std::get_if<Assignment>(&event);
  std::optional<Timeline> original;
  if (change != nullptr && mode_ == Mode::single && runs_[0].is_in_past()) original = runs_[0];
  if (!runs_[0].apply(event)) return false;
  if (original) {
    runs_.push_back(std::move(*original));
    mode_ = Mode::branch;
  }
  if (change != nullptr && (mode_ == Mode::branch || change->name == swept_)) {
    const Parameter* parameter = simulation().declaration().find(change->name);
    if (parameter == nullptr || !parameter->needs_restart) return true;
    event = Restart{};
  }
  if (mode_ == Mode::sweep && simulation().declaration().find(swept_) == nullptr) keep_only(0);
  for (std::size_t i = 1; i < runs_.size(); ++i) {
    try {
      runs_[i].apply(event);
    } catch (const sim::InputError& error) {
      throw sim::InputError(
          fmt::format("Nothing was changed, because one run ({}) refused: {}", label(i), error.what()));
    }
  }
  return true;
}

void Workbench::branch() {
  keep_only(0);
  runs_.push_back(runs_[0]);
  mode_ = Mode::branch;
}

void Workbench::sweep(const Variation& variation) {
  sim::limits::require_within(static_cast<double>(variation.values.size()), most_compared_runs,
                              "values in the window's sweep");
  std::vector<Timeline> runs;
  for (const std::string& value : variation.values) {
    Recording start = fresh_start();
    start.assignments.push_back({variation.name, value});
    runs.emplace_back(std::move(start), Timeline::default_budget / variation.values.size());
  }
  runs_ = std::move(runs);
  mode_ = Mode::sweep;
  swept_ = variation.name;
}

void Workbench::keep_only(std::size_t run) {
  if (run > 0 && run < runs_.size()) std::swap(runs_[0], runs_[run]);
  runs_.erase(runs_.begin() + 1, runs_.end());
  mode_ = Mode::single;
  swept_.clear();
}

void Workbench::step(const std::function<void(const Simulation&)>& arrived) {
  double time = 0;
  if (mode_ == Mode::sweep) {  // where the others go on if one diverges, whichever it is
    for (const Timeline& run : runs_) time = std::max(time, run.simulation().time() + simulation().dt());
  } else {
    runs_[0].step();
    if (arrived) arrived(simulation());
    runs_[0].settle();
    time = simulation().time();
  }
  for (Timeline& run : runs_) {
    while (run.simulation().time() + run.simulation().dt() / 2 < time && !run.approach(time)) {
    }
  }
  if (mode_ == Mode::sweep && arrived)
    arrived(std::ranges::max_element(runs_, {}, [](const Timeline& run) {
              return run.simulation().time();
            })->simulation());
}

bool Workbench::approach(double time) {
  bool have_arrived = true;
  for (Timeline& run : runs_) have_arrived &= run.approach(time);
  return have_arrived;
}

void Workbench::move_camera(const Orbit& orbit) {
  for (Timeline& run : runs_) run.move_camera(orbit);
}

double Workbench::end_time() const {
  double end = 0;
  for (const Timeline& run : runs_) end = std::max(end, run.recording().duration);
  return end;
}

Recording Workbench::recording() const {
  Recording all = runs_[0].recording();
  all.duration = end_time();
  all.source.event_lines.clear();  // the user may have changed the events
  if (runs_.size() == 1) return all;
  all.arrangement = mode_ == Mode::sweep ? Arrangement::sweep : Arrangement::ghost;
  all.swept = swept_;
  for (const Timeline& run : runs().subspan(1))
    all.others.push_back({run.recording().assignments, run.recording().events});
  return all;
}

Recording Workbench::fresh_start() const {
  return start_of(simulation().settings(), simulation().settings().changes());
}

std::string Workbench::label(std::size_t run) const {
  if (mode_ == Mode::sweep) return setting_label(runs_[run].simulation().settings(), swept_);
  return mode_ == Mode::single ? "" : future_name(run);
}

std::vector<std::string> Workbench::differences() const {
  if (mode_ != Mode::branch) return {};
  return differences_between(runs_[1].simulation().settings(), simulation().settings());
}

}  // namespace kinelab::app
