#include "app/export/probe_table.hpp"

#include <algorithm>
#include <utility>

#include "app/export/tables.hpp"

namespace kinelab::app {

void ProbeTable::add_run(const Simulation& start, std::vector<Assignment> varied) {
  const auto settings = std::make_shared<const Settings>(start.settings());
  runs_.push_back({std::move(varied), settings, settings});
}

void ProbeTable::add_row(std::size_t run, const Simulation& simulation, std::int64_t frame,
                         std::optional<double> time) {
  Run& own = runs_[run];
  const Settings& now = simulation.settings();
  if (&now.declaration() != &own.latest->declaration() ||
      !std::ranges::equal(now.values(), own.latest->values())) {
    own.latest = std::make_shared<const Settings>(now);
    if (!has_written_header_) {
      for (std::string& name : names_that_differ(*own.start, now)) own.changed.insert(std::move(name));
    }
  }
  Row row{frame, time, {}, own.latest};
  if (time) simulation.measure(row.probes);
  own.rows.push_back(std::move(row));
}

double ProbeTable::bytes_a_row(const Simulation& simulation) {
  return static_cast<double>(2 * sizeof(Row) + sizeof(double) * simulation.declaration().probes.size());
}

bool ProbeTable::is_varied(const std::string& name) const {
  return std::ranges::count(runs_[0].varied, name, &Assignment::name) > 0;
}

std::vector<std::string> ProbeTable::changed_columns() const {
  std::vector<std::string> names;
  for (const Parameter& parameter : runs_[0].start->declaration().parameters) {
    const auto has_changed = [&](const Run& run) { return run.changed.contains(parameter.name); };
    if (parameter.raise_key.empty() && !is_varied(parameter.name) && std::ranges::any_of(runs_, has_changed))
      names.push_back(parameter.name);
  }
  return names;
}

std::vector<std::string> ProbeTable::columns() const {
  const Declaration& scene = runs_[0].start->declaration();
  std::vector<std::string> names;
  for (const Assignment& varied : runs_[0].varied) names.push_back(varied.name);
  names.insert(names.end(), {"frame", "time"});
  for (const Probe& probe : scene.probes) names.push_back(probe.name);
  for (const Parameter& parameter : scene.parameters) {
    if (!parameter.raise_key.empty() && !is_varied(parameter.name)) names.push_back(parameter.name);
  }
  if (!runs_[0].varied.empty()) names.emplace_back("status");
  // A probe may have the name of a parameter, and two columns must not share one.
  for (const std::string& name : changed_columns())
    names.push_back(std::ranges::count(names, name) > 0 ? "set." + name : name);
  return names;
}

std::vector<Value> ProbeTable::cells_of(const Run& run, const Row& row,
                                        std::span<const std::string> changed) const {
  const Declaration& scene = row.settings->declaration();
  std::vector<Value> cells;
  for (const Assignment& varied : run.varied) cells.push_back(varied_value(scene, varied));
  cells.emplace_back(static_cast<double>(row.frame));
  if (row.time) {
    cells.emplace_back(*row.time);
    cells.insert(cells.end(), row.probes.begin(), row.probes.end());
  } else {
    cells.resize(cells.size() + 1 + scene.probes.size(), std::string());
  }
  for (const Parameter& parameter : scene.parameters) {
    if (!parameter.raise_key.empty() && !is_varied(parameter.name))
      cells.push_back(row.settings->named(parameter.name));
  }
  if (!run.varied.empty()) cells.emplace_back(std::string(row.time ? "ok" : "diverged"));
  for (const std::string& name : changed)
    cells.push_back(scene.find(name) ? row.settings->named(name) : Value(std::string()));
  return cells;
}

void ProbeTable::take_rows(const std::function<void(const std::vector<Value>&)>& take) {
  const std::vector<std::string> changed = changed_columns();
  for (Run& run : runs_) {
    for (const Row& row : std::exchange(run.rows, {})) take(cells_of(run, row, changed));
  }
}

void ProbeTable::write(sim::OutputFile& file) {
  CsvText text;
  if (!std::exchange(has_written_header_, true)) {
    for (const std::string& name : columns()) text.text(name);
    text.end_row();
    file.write(text.take());
  }
  take_rows([&](const std::vector<Value>& cells) {
    for (const Value& cell : cells) add_value(text, cell);
    text.end_row();
    file.write(text.take());
  });
}

// What a key changes has a column in any case.
bool may_change_parameters(const Recording& recording) {
  return std::ranges::any_of(recording.events, [](const StampedEvent& stamped) {
    return std::holds_alternative<Grab>(stamped.event) || !assignments_of(stamped.event).empty();
  });
}

}  // namespace kinelab::app
