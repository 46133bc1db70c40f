#include "app/export/tables.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kinelab::app {

namespace {

bool has_own_column(const Parameter& parameter, std::span<const Assignment> varied) {
  return !parameter.raise_key.empty() && std::ranges::count(varied, parameter.name, &Assignment::name) == 0;
}

void add_value(CsvText& csv, const Value& value) {
  if (const auto* number = std::get_if<double>(&value)) {
    csv.number(*number);
  } else {
    csv.text(to_text(value));
  }
}

void require_finite(glm::dvec3 point, std::string_view what) {
  if (!std::isfinite(point.x + point.y + point.z)) throw not_finite(what);
}

void add_varied(CsvText& csv, const Simulation& simulation, std::span<const Assignment> varied) {
  for (const auto& [name, value] : varied) add_value(csv, simulation.declaration().find(name)->parse(value));
}

}  // namespace

std::vector<std::string> probe_columns(const Declaration& declaration, std::span<const Assignment> varied) {
  std::vector<std::string> names{"frame", "time"};
  for (const Probe& probe : declaration.probes) names.push_back(probe.name);
  for (const Parameter& parameter : declaration.parameters) {
    if (has_own_column(parameter, varied)) names.push_back(parameter.name);
  }
  return names;
}

std::vector<Value> probe_cells(const Simulation& simulation, std::int64_t frame, std::optional<double> time,
                               std::span<const Assignment> varied) {
  std::vector<Value> cells{static_cast<double>(frame)};
  if (time) {
    std::vector<double> probes;
    simulation.measure(probes);
    cells.emplace_back(*time);
    cells.insert(cells.end(), probes.begin(), probes.end());
  } else {
    cells.resize(2 + simulation.declaration().probes.size(), std::string());
  }
  for (const Parameter& parameter : simulation.declaration().parameters) {
    if (has_own_column(parameter, varied)) cells.push_back(simulation.settings().named(parameter.name));
  }
  return cells;
}

void add_probes_header(CsvText& csv, const Declaration& declaration, std::span<const Assignment> varied) {
  for (const Assignment& column : varied) csv.text(column.name);
  for (const std::string& name : probe_columns(declaration, varied)) csv.text(name);
  if (!varied.empty()) csv.text("status");
  csv.end_row();
}

void add_probes_row(CsvText& csv, const Simulation& simulation, std::int64_t frame,
                    std::optional<double> time, std::span<const Assignment> varied) {
  add_varied(csv, simulation, varied);
  for (const Value& cell : probe_cells(simulation, frame, time, varied)) add_value(csv, cell);
  if (!varied.empty()) csv.text(time ? "ok" : "diverged");
  csv.end_row();
}

void add_joints_header(CsvText& csv, std::span<const Assignment> varied) {
  for (const Assignment& column : varied) csv.text(column.name);
  csv.text("frame").text("joint").text("x").text("y").text("z").end_row();
}

void add_joints_rows(CsvText& csv, const Simulation& simulation, std::int64_t frame,
                     std::span<const Assignment> varied) {
  for (const JointPosition& joint : simulation.joints()) {
    require_finite(joint.position, "the position of a joint");
    add_varied(csv, simulation, varied);
    csv.number(static_cast<double>(frame));
    csv.text(joint.name).number(joint.position.x).number(joint.position.y).number(joint.position.z).end_row();
  }
}

std::string obj_text(const Body& body) {
  for (const glm::vec3& v : body.vertices) require_finite(v, "the position of a vertex");
  return body.source ? body.source->obj_text(body.vertices)
                     : plain_obj_text(body.vertices, body.triangles, body.lines);
}

}  // namespace kinelab::app
