#pragma once

#include "app/python/block.hpp"
#include "app/simulation/live_run.hpp"
#include "app/terminal/progress.hpp"

namespace kinelab::python {

// A run that Python holds. Any thread may reach it, and so may its own integrator, so it admits one call at
// a time. Every function needs the interpreter's lock.
class SharedRun {
 public:
  explicit SharedRun(const app::Recording& start);

  void step(std::int64_t steps);
  void set(const app::Assignment& assignment);
  void press(const std::string& key);
  void show();
  void close();
  bool is_closed() const { return !is_busy_ && !run_; }
  SharedRun copy() const;

  // Throws if it is closed or busy.
  const app::Simulation& simulation() const { return run().simulation(); }
  py::dict probes() const;
  py::dict parameters() const;
  py::dict joints() const;
  py::list bodies() const;
  // A body may go unnamed if there is only one.
  Block positions(const std::optional<std::string>& body) const;
  Block velocities(const std::optional<std::string>& body) const;
  Block triangles(const std::optional<std::string>& body) const;
  Block image(int width, int height, bool transparent);
  py::bytes png(int width, int height);

 private:
  const app::LiveRun& run() const;
  // Unlocked, and followed by the scene's new warnings.
  void work(const std::function<void(app::LiveRun&)>& action);

  std::optional<app::LiveRun> run_;
  bool is_busy_ = false;
  app::NewWarnings warnings_;
};

py::object as_object(const app::Value& value);

}  // namespace kinelab::python
