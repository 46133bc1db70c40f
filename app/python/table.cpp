#include "app/python/table.hpp"

#include "app/export/run.hpp"
#include "app/export/tables.hpp"
#include "app/python/shared_run.hpp"
#include "app/terminal/interrupt.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/require.hpp"

namespace kinelab::python {

namespace {

struct Column {
  std::string name;
  std::vector<double> numbers;
  std::vector<app::Value> others;
};

std::vector<Column> play(const app::Recording& start, const app::RunOptions& options) {
  require_known_keys(options.presses, start);
  app::Playback playback(start, options);
  const app::Simulation& simulation = playback.simulation();
  const std::int64_t frames = options.frames_for(start, simulation);
  std::vector<Column> columns;
  for (const std::string& name : probe_columns(simulation.declaration())) columns.push_back({name});
  sim::limits::require_memory(static_cast<double>(frames * columns.size() * 2 * sizeof(double)), "the table");
  warn_of_late_presses(options.presses, frames);
  app::NewWarnings warnings;
  for (std::int64_t frame = 0; frame < frames; ++frame) {
    app::check_interrupt();
    playback.show(frame);
    app::warn_of_each(warnings.among(simulation.scene().warnings()));
    std::vector<app::Value> row =
        probe_cells(simulation, frame, simulation.time_of_frame(frame, playback.fps()));
    sim::require(row.size() == columns.size(), "at frame {}, the recording changes to other columns", frame);
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (const auto* number = std::get_if<double>(&row[i])) {
        columns[i].numbers.push_back(*number);
      } else {
        columns[i].others.push_back(std::move(row[i]));
      }
    }
  }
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
