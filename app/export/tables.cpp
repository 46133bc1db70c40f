#include "app/export/tables.hpp"

#include <cmath>

namespace kinelab::app {

namespace {

void require_finite(glm::dvec3 point, std::string_view what) {
  if (!std::isfinite(point.x + point.y + point.z)) throw not_finite(what);
}

}  // namespace

Value varied_value(const Declaration& declaration, const Assignment& varied) {
  const Parameter* parameter = declaration.find(varied.name);
  return parameter ? parameter->parse(varied.value) : varied.value;
}

void add_value(CsvText& csv, const Value& value) {
  if (const auto* number = std::get_if<double>(&value)) {
    csv.number(*number);
  } else {
    csv.text(to_text(value));
  }
}

void add_joints_header(CsvText& csv, std::span<const Assignment> varied) {
  for (const Assignment& column : varied) csv.text(column.name);
  csv.text("frame").text("joint").text("x").text("y").text("z").end_row();
}

void add_joints_rows(CsvText& csv, const Simulation& simulation, std::int64_t frame,
                     std::span<const Assignment> varied) {
  for (const JointPosition& joint : simulation.joints()) {
    require_finite(joint.position, "the position of a joint");
    for (const Assignment& column : varied) add_value(csv, varied_value(simulation.declaration(), column));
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
