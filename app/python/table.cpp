#include "app/python/table.hpp"

#include "app/export/playback.hpp"
#include "app/export/probe_table.hpp"
#include "app/python/shared_run.hpp"
#include "app/terminal/interrupt.hpp"
#include "app/terminal/progress.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/require.hpp"

namespace kinelab::python {

namespace {

struct Column {
  std::string name;
  std::vector<double> numbers;
  std::vector<app::Value> others;
};

// A run that is compared with others may diverge, and is then marked, as it is by --csv.
void add_run(app::ProbeTable& table, std::size_t index, const app::ComparedRun& run,
             const app::RunOptions& options) {
  app::Playback playback(run.recording, options);
  const app::Simulation& simulation = playback.simulation();
  const std::int64_t frames = options.frames_for(run.recording, simulation);
  table.add_run(simulation, run.varied);
  sim::limits::require_memory(2 * static_cast<double>(frames) * app::ProbeTable::bytes_a_row(simulation),
                              "the table");
  if (index == 0) warn_of_late_presses(options.presses, frames);
  app::NewWarnings warnings;
  for (std::int64_t frame = 0; frame < frames; ++frame) {
    app::check_interrupt();
    try {
      playback.show(frame);
    } catch (const sim::Diverged& error) {
      if (run.varied.empty()) throw;
      app::warn(error.what());
      return table.add_row(index, simulation, frame, {});
    }
    app::warn_of_each(warnings.among(simulation.scene().warnings()));
    table.add_row(index, simulation, frame, simulation.time_of_frame(frame, playback.fps()));
  }
}

std::vector<Column> play(const app::Recording& start, const app::RunOptions& options) {
  require_known_keys(options.presses, start);
  app::ProbeTable table;
  const std::vector<app::ComparedRun> runs = runs_of(start);
  for (std::size_t i = 0; i < runs.size(); ++i) add_run(table, i, runs[i], options);
  std::vector<Column> columns;
  for (const std::string& name : table.columns()) columns.push_back({name});
  table.take_rows([&](const std::vector<app::Value>& row) {
    sim::require(row.size() == columns.size(), "at frame {}, the recording changes to other columns",
                 app::to_text(row.at(runs[0].varied.size())));
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (const auto* number = std::get_if<double>(&row[i])) {
        columns[i].numbers.push_back(*number);
      } else if (!columns[i].numbers.empty()) {
        columns[i].numbers.push_back(NAN);  // an empty cell
      } else {
        columns[i].others.push_back(row[i]);
      }
    }
  });
  return columns;
}

}  // namespace

py::dict table_of_run(const app::Recording& start, const app::RunOptions& options) {
  std::vector<Column> columns;
  unlocked([&] { columns = play(start, options); });
  py::dict table;
  for (Column& column : columns) {
    py::list others;
    for (const app::Value& value : column.others) others.append(as_object(value));
    const py::ssize_t count = std::ssize(column.numbers);
    table[as_text(column.name)] =
        others.empty() ? py::cast(Block::of<double>(std::move(column.numbers), {count})) : py::object(others);
  }
  return table;
}

}  // namespace kinelab::python
