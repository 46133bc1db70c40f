#pragma once

#include "app/export/csv.hpp"
#include "app/simulation/simulation.hpp"

// A simulation's frames as text. In the tables, `varied` are the columns that a sweep puts first.
namespace kinelab::app {

// frame, time, each probe, and each parameter that a key can change, unless it is varied.
std::vector<std::string> probe_columns(const Declaration& declaration,
                                       std::span<const Assignment> varied = {});
// With no time, that cell and the probes' are empty text.
std::vector<Value> probe_cells(const Simulation& simulation, std::int64_t frame, std::optional<double> time,
                               std::span<const Assignment> varied = {});

// Those columns. A sweep's table ends with `status`.
void add_probes_header(CsvText& csv, const Declaration& declaration, std::span<const Assignment> varied = {});
// With no time, the row marks the frame at which a sweep's run diverged.
void add_probes_row(CsvText& csv, const Simulation& simulation, std::int64_t frame,
                    std::optional<double> time, std::span<const Assignment> varied = {});

// frame, joint, x, y, z
void add_joints_header(CsvText& csv, std::span<const Assignment> varied = {});
void add_joints_rows(CsvText& csv, const Simulation& simulation, std::int64_t frame,
                     std::span<const Assignment> varied = {});

// A Wavefront OBJ file.
std::string obj_text(const Body& body);

}  // namespace kinelab::app
