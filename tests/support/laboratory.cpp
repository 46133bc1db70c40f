#include "tests/support/laboratory.hpp"

#include <algorithm>
#include <numbers>

#include "sim/core/random.hpp"

namespace kinelab::test {

namespace {

using Points = std::vector<glm::dvec2>;
using std::numbers::pi;

constexpr double gravity = 9.81;  // m/s²

double cross_of(glm::dvec2 a, glm::dvec2 b) { return a.x * b.y - a.y * b.x; }

// Bowyer and Watson's method. A slight shear settles the ties of a square grid, all in one direction.
sim::TriangleMesh delaunay(Points points, double edge) {
  sim::TriangleMesh mesh;
  for (glm::dvec2& point : points) {
    mesh.positions.emplace_back(point.x, 0, point.y);
    point = glm::dvec2(point.x + 1e-3 * point.y, point.y) / edge;
  }
  const auto count = static_cast<unsigned>(points.size());
  points.insert(points.end(), {{-1e4, -1e4}, {1e4, -1e4}, {0, 1e4}});
  std::vector<glm::uvec3> triangles{{count, count + 1, count + 2}};
  for (unsigned added = 0; added < count; ++added) {
    std::vector<glm::uvec2> rim;
    std::erase_if(triangles, [&](glm::uvec3 t) {
      const glm::dvec2 a = points[t.x] - points[added], b = points[t.y] - points[added],
                       c = points[t.z] - points[added];
      if (dot(a, a) * cross_of(b, c) + dot(b, b) * cross_of(c, a) + dot(c, c) * cross_of(a, b) <= 0)
        return false;
      for (int i = 0; i < 3; ++i) {
        if (std::erase(rim, glm::uvec2(t[(i + 1) % 3], t[i])) == 0) rim.emplace_back(t[i], t[(i + 1) % 3]);
      }
      return true;
    });
    for (const glm::uvec2 side : rim) triangles.emplace_back(side, added);
  }
  for (const glm::uvec3 t : triangles) {
    if (std::max({t.x, t.y, t.z}) < count &&
        cross_of(points[t.y] - points[t.x], points[t.z] - points[t.x]) > 1e-6)
      mesh.triangles.emplace_back(t.x, t.z, t.y);
  }
  return mesh;
}

// Adds the grain's points within `reach` of the origin, where `clearance` gives them room.
void fill(Points& points, Grain grain, double edge, double reach, const auto& clearance) {
  const double angle = grain == Grain::grid_30 ? pi / 6 : grain == Grain::grid_45 ? pi / 4 : 0;
  const glm::dvec2 across(std::cos(angle), std::sin(angle));
  const glm::dvec2 along =
      grain == Grain::equilateral ? glm::dvec2(0.5, std::sqrt(0.75)) : glm::dvec2(-across.y, across.x);
  sim::Random random(1);
  const int most = static_cast<int>(2 * reach / edge);
  for (int j = -most; j <= most; ++j) {
    for (int i = -most; i <= most; ++i) {
      glm::dvec2 point = 1.0 * i * across + 1.0 * j * along;
      if (grain == Grain::jittered) point += glm::dvec2{random.uniform(-0.3, 0.3), random.uniform(-0.3, 0.3)};
      if (clearance(edge * point) > 0.4 * edge) points.push_back(edge * point);
    }
  }
}

// At rest after so many seconds, with the particles pinned that `is_pinned` chooses.
std::vector<glm::vec3> settled(const sim::FabricDef& def, double seconds, const auto& is_pinned) {
  sim::World world({.ground = false, .self_collision = false, .may_sleep = false, .threads = 1});
  sim::PinDef pin{world.add(def)};
  for (std::size_t i = 0; i < def.mesh.positions.size(); ++i) {
    if (is_pinned(def.mesh.positions[i])) pin.particles.push_back(i);
  }
  world.add(pin);
  for (int step = 0; step < 60 * seconds; ++step) world.step(1 / 60.0);
  std::vector<glm::vec3> positions;
  world.copy_positions(pin.body, positions);
  return positions;
}

// The mean of the points that started at this x.
glm::dvec3 end_of(const sim::TriangleMesh& mesh, const std::vector<glm::vec3>& positions, double x) {
  glm::dvec4 sum(0);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (std::abs(mesh.positions[i].x - x) < 1e-6) sum += glm::dvec4(positions[i], 1);
  }
  return sum / sum.w;
}

sim::BodyId add_sheet(sim::World& world, Grain grain, const sim::FabricMaterial& material) {
  return world.add(sim::FabricDef{.mesh = rectangle_of(grain, {1, 1}, 0.025),
                                  .material = material,
                                  .placement = {.position = {0, 0.005F, 0}}});
}

// Over a second and a half. handle(seconds) comes before each frame.
double lasting_stretch(sim::World& world, sim::BodyId sheet, const auto& handle) {
  std::array<float, 3> last{};
  float most = 0;
  for (int step = 0; step < 90; ++step) {
    handle(static_cast<float>(world.time()));
    world.step(1 / 60.0);
    float& now = last[step % 3] = 0;
    for (const sim::FabricStrain& strain : world.strains(sheet))
      now = std::max({now, strain.warp, strain.weft});
    most = std::max(most, std::ranges::min(last));
  }
  return most;
}

}  // namespace

sim::TriangleMesh rectangle_of(Grain grain, glm::dvec2 size, double edge, double line) {
  Points points;
  const glm::ivec2 cells = round(size / edge);
  for (int i = 0; i <= cells.x; ++i) {
    const double x = size.x * i / cells.x;
    const bool is_whole = i == 0 || i == cells.x || std::abs(x - line) < 1e-6 * edge;
    for (int j = 0; j <= cells.y; j += is_whole ? 1 : cells.y) points.emplace_back(x, size.y * j / cells.y);
  }
  fill(points, grain, edge, length(size), [&](glm::dvec2 p) {
    return std::min({p.x, p.y, size.x - p.x, size.y - p.y, std::abs(p.x - line)});
  });
  return delaunay(points, edge);
}

double cantilever_slope(Grain grain, const sim::FabricMaterial& material, double gamma) {
  const double length = std::cbrt(gamma * material.bending / (material.density * gravity));
  const double edge = length / 16, clamp = 2 * edge;
  const sim::FabricDef def{rectangle_of(grain, {clamp + length, 6 * edge}, edge, clamp), material};
  const glm::dvec3 tip =
      end_of(def.mesh, settled(def, 2.5, [&](glm::vec3 p) { return p.x < clamp + 1e-6; }), clamp + length);
  return -tip.y / (tip.x - clamp);
}

// θ″ = −Γ·(1 − s)·cos θ, with θ = 0 at the clamp and θ′ = 0 at the tip. It is followed back from the tip.
double elastica_slope(double gamma) {
  constexpr int steps = 2000;
  glm::dvec2 tip(0);
  for (double low = 0, high = pi / 2; high - low > 1e-9;) {
    double angle = (low + high) / 2, turning = 0;
    tip = {};
    for (int i = 0; i < steps; ++i) {
      angle -= turning / steps / 2;
      tip += glm::dvec2(std::cos(angle), std::sin(angle));
      turning += gamma * (i + 0.5) / steps * std::cos(angle) / steps;
      angle -= turning / steps / 2;
    }
    (angle < 0 ? low : high) = (low + high) / 2;
  }
  return tip.y / tip.x;
}

double hanging_strain(Grain grain, const sim::FabricMaterial& material, double warp_angle) {
  const double angle = glm::radians(warp_angle);
  const sim::FabricDef def{.mesh = rectangle_of(grain, {1, 0.125}, 1 / 32.0),
                           .material = material,
                           .warp = {{std::cos(angle), 0, std::sin(angle)}},
                           .placement = {.rotation = {0, 0, -90}}};
  return -end_of(def.mesh, settled(def, 2, [](glm::vec3 p) { return p.x < 1e-6; }), 1).y - 1;
}

double exact_hanging_strain(const sim::FabricMaterial& material, double warp_angle) {
  const double c = std::pow(std::cos(glm::radians(warp_angle)), 2), s = 1 - c;
  return material.density * gravity / 2 *
         (c * c / material.warp + s * s / material.weft + c * s / material.shear);
}

double cusick_drape(Grain grain, const sim::FabricMaterial& material, double edge) {
  constexpr double outer = 0.15, inner = 0.09;  // m
  Points points;
  const auto add_circle = [&](double radius) {
    const int count = static_cast<int>(2 * pi * radius / edge);
    for (int i = 0; i < count; ++i) {
      // Points on one circle would be a tie for the triangulation.
      points.push_back(radius * (1 - 1e-4 * std::abs(std::sin(7.0 * i))) *
                       glm::dvec2(std::cos(2 * pi * i / count), std::sin(2 * pi * i / count)));
    }
  };
  add_circle(outer);
  const std::size_t rim = points.size();
  add_circle(inner);
  fill(points, grain, edge, outer,
       [&](glm::dvec2 p) { return std::min(outer - length(p), std::abs(length(p) - inner)); });
  const std::vector<glm::vec3> positions =
      settled({delaunay(points, edge), material}, 3, [&](glm::vec3 p) { return length(p) < inner + 1e-6; });
  double shadow = 0;
  for (std::size_t i = 0; i < rim; ++i) {
    const glm::vec3 a = positions[i], b = positions[(i + 1) % rim];
    shadow += cross_of({a.x, a.z}, {b.x, b.z}) / 2;
  }
  return (shadow / pi - inner * inner) / (outer * outer - inner * inner);
}

double stretch_when_hung(Grain grain, const sim::FabricMaterial& material) {
  sim::World world({.ground = false, .self_collision = false, .threads = 1});
  const sim::BodyId sheet = add_sheet(world, grain, material);
  world.add(sim::PinDef{
      sheet, {world.nearest_particle(sheet, {0, 0, 0}), world.nearest_particle(sheet, {1, 0, 0})}});
  return lasting_stretch(world, sheet, [](float /*seconds*/) {});
}

double stretch_when_dragged(Grain grain, const sim::FabricMaterial& material) {
  sim::World world({.self_collision = false, .threads = 1});
  const sim::BodyId sheet = add_sheet(world, grain, material);
  const std::size_t corner = world.nearest_particle(sheet, {0, 0, 0});
  return lasting_stretch(world, sheet, [&](float seconds) {
    world.hold(sheet, corner, std::min(seconds, 1.5F - seconds) * glm::vec3(-3, 1, -1));
  });
}

double heap_height(Grain grain, const sim::FabricMaterial& material, float lift) {
  sim::World world({.threads = 1});
  const sim::BodyId sheet = add_sheet(world, grain, material);
  const std::size_t middle = world.nearest_particle(sheet, {0.5F, 0, 0.5F});
  for (int step = 0; step < 180; ++step) {
    if (step < 90)
      world.hold(sheet, middle, {0.5F, lift * std::min(static_cast<float>(step) / 60, 1.0F), 0.5F});
    if (step == 90) world.let_go();
    world.step(1 / 60.0);
  }
  std::vector<glm::vec3> positions;
  world.copy_positions(sheet, positions);
  return std::ranges::max(positions, {}, [](glm::vec3 p) { return p.y; }).y;
}

}  // namespace kinelab::test
