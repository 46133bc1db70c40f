#pragma once

#include <functional>
#include <set>

#include "app/simulation/comparison.hpp"
#include "app/simulation/simulation.hpp"
#include "sim/io/output_file.hpp"

namespace kinelab::app {

// The table of --csv and of Python's run(), for one run or several. Its columns are what is varied, frame,
// time, the probes, the parameters that have keys, `status` if something is varied, and then every other
// parameter that changed during a run. Those last are known only at the end, so the rows wait here.
class ProbeTable {
 public:
  void add_run(const Simulation& start, std::vector<Assignment> varied = {});
  // With no time, the row marks the frame at which the run diverged. Each run may have a thread of its own.
  void add_row(std::size_t run, const Simulation& simulation, std::int64_t frame, std::optional<double> time);
  static double bytes_a_row(const Simulation& simulation);

  std::vector<std::string> columns() const;
  // Hands over the rows so far, run by run, and forgets them. A cell with no value is empty text.
  void take_rows(const std::function<void(const std::vector<Value>&)>& take);
  // The same, as CSV. The first call writes the header, which fixes the columns.
  void write(sim::OutputFile& file);

 private:
  struct Row {
    std::int64_t frame;
    std::optional<double> time;
    std::vector<double> probes;
    std::shared_ptr<const Settings> settings;  // shared by the rows between two changes
  };
  struct Run {
    std::vector<Assignment> varied;
    std::shared_ptr<const Settings> start, latest;
    std::set<std::string> changed;
    std::vector<Row> rows;
  };

  bool is_varied(const std::string& name) const;
  std::vector<std::string> changed_columns() const;
  std::vector<Value> cells_of(const Run& run, const Row& row, std::span<const std::string> changed) const;

  std::vector<Run> runs_;
  bool has_written_header_ = false;
};

// False if the table of this run needs no column for a parameter that changed, and so need not wait.
bool may_change_parameters(const Recording& recording);

}  // namespace kinelab::app
