// The spring kernel on each kind of body, beside the loop over a list of springs that a textbook gives.
#include <fmt/core.h>

#include "bench/bench.hpp"
#include "sim/springs/soft_body.hpp"

namespace kinelab::bench {

namespace {

constexpr int substeps = 60;
constexpr float h = 1e-5F;

void plain_substep(const sim::Shape& shape, std::vector<glm::vec3>& x, std::vector<glm::vec3>& v,
                   std::vector<glm::vec3>& a) {
  a.assign(x.size(), {0, -9.81F, 0});
  for (const sim::Spring& spring : shape.springs) {
    const glm::vec3 d = x[spring.b] - x[spring.a];
    const float length = glm::length(d);
    const glm::vec3 u = d / length;
    const glm::vec3 pull = (100 * (length - spring.rest) + 0.01F * dot(v[spring.b] - v[spring.a], u)) * u;
    a[spring.a] += pull;
    a[spring.b] -= pull;
  }
  for (std::size_t i = 0; i < x.size(); ++i) x[i] += h * (v[i] += h * a[i]);
}

void run_case(const std::string& name, const sim::Shape& shape) {
  sim::SoftBody body(shape);
  body.configure({.damper = 0.01F, .mass = static_cast<float>(body.size()), .substeps = substeps});
  std::vector<glm::vec3> x = shape.positions, v(x.size()), a;
  const auto [ours, theirs] = least_in_turns(
      8, [&] { body.step(substeps * h); },
      [&] {
        for (int i = 0; i < substeps; ++i) plain_substep(shape, x, v, a);
      });
  report(fmt::format("{}, {} substeps", name, substeps), ours, "a plain loop", theirs,
         fmt::format("{:.2f} ns a spring and substep",
                     1e6 * ours / substeps / static_cast<double>(shape.springs.size())));
}

}  // namespace

void other_networks() {
  sim::Shape sheet = sim::sheet_shape(128, 128, {0, 0, 0}, {1, 0, 0}, {0, 0, 1});
  run_case("Sheet of 128²", sheet);
  run_case("Rope of 20,000", sim::rope_shape(20'000, {0, 0, 0}, {100, 0, 0}));
  run_case("Cube of 24³", sim::cube_shape(24, 1));
  for (glm::vec3& position : sheet.positions) position.y = std::sin(9 * position.x * position.z);
  run_case("Irregular mesh of 16,384", sim::mesh_shape(sheet.positions, sheet.triangles));
}

}  // namespace kinelab::bench
