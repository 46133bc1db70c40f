#pragma once

#include <functional>

#include "app/simulation/comparison.hpp"
#include "app/workbench/timeline.hpp"

namespace kinelab::app {

// The runs that the window shows, kept in step: the user's own, and any that it is compared with.
// Whatever throws sim::InputError leaves every run as it was.
class Workbench {
 public:
  enum class Mode {
    single,
    branch,  // the second run is the original
    sweep,   // the runs differ in one parameter
  };

  explicit Workbench(const Recording& recording);

  // A constant that is changed in the past starts a branch. In a branch, constants change in the user's run
  // alone, and all other events go to both. False if the event meant nothing.
  bool apply(const Event& event);
  // See Timeline::start_at.
  void start_at(Player present) { runs_[0].start_at(std::move(present)); }
  // Keeps a copy of the present run as the original.
  void branch();
  // Starts again, once for each value.
  void sweep(const Variation& variation);
  // Goes on with this run alone.
  void keep_only(std::size_t run);

  // One step of the user's run. arrived() sees it before the events that came after it. In a sweep it sees
  // the run that is furthest on.
  void step(const std::function<void(const Simulation&)>& arrived = {});
  // One piece of the work of going to a time. True once all runs are there.
  bool approach(double time);
  void move_camera(const Orbit& orbit);

  Mode mode() const { return mode_; }
  const std::string& swept() const { return swept_; }
  std::span<const Timeline> runs() const { return runs_; }
  const Simulation& simulation() const { return runs_[0].simulation(); }
  // The furthest that any run has been.
  double end_time() const;
  // Of all the runs. A branch is to be shown as a ghost.
  Recording recording() const;
  // The present settings as the start of a new run.
  Recording fresh_start() const;
  std::string label(std::size_t run) const;
  // Between the original and the user's run, such as "spring: 60 → 200".
  std::vector<std::string> differences() const;

 private:
  bool apply_to_each(Event event);

  std::vector<Timeline> runs_;
  Mode mode_ = Mode::single;
  std::string swept_;
};

}  // namespace kinelab::app
