#pragma once

#include "app/workbench/runner.hpp"

namespace kinelab::app {

// Starts and ends branches and sweeps, and lists what differs.
class ComparePanel {
 public:
  explicit ComparePanel(Runner& runner) : runner_(runner) {}

  void draw(const Display& display, bool& split_branch);

 private:
  void draw_branch(const Display& display, bool& split_branch);
  void draw_sweep(const Display& display);
  void choose(const Parameter& parameter, const Value& value);
  void keep_only(std::size_t run) {
    runner_.post([run](Session& session) { session.workbench().keep_only(run); });
  }

  Runner& runner_;
  std::string swept_, values_;
};

}  // namespace kinelab::app
