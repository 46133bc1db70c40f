#pragma once

#include "app/export/csv.hpp"
#include "app/simulation/simulation.hpp"

// A simulation's frames as text. In the tables, `varied` are the columns that a sweep puts first.
namespace kinelab::app {

// As a table has it: a parameter's value, or else the text itself.
Value varied_value(const Declaration& declaration, const Assignment& varied);
void add_value(CsvText& csv, const Value& value);

// frame, joint, x, y, z
void add_joints_header(CsvText& csv, std::span<const Assignment> varied = {});
void add_joints_rows(CsvText& csv, const Simulation& simulation, std::int64_t frame,
                     std::span<const Assignment> varied = {});

// A Wavefront OBJ file.
std::string obj_text(const Body& body);

}  // namespace kinelab::app
