// A rope with thickness, as a chain of springs.
#include <cmath>

#include "sim/core/require.hpp"
#include "sim/springs/checks.hpp"
#include "sim/world/body.hpp"

namespace kinelab::sim {

namespace {

using Points = std::vector<glm::dvec3>;

double length_of(const Points& path) {
  double length = 0;
  for (std::size_t i = 1; i < path.size(); ++i) length += glm::distance(path[i - 1], path[i]);
  return length;
}

// The ends of so many equal stretches of the path.
Points spread_along(const Points& path, int segments) {
  const double spacing = length_of(path) / segments;
  Points points{path.front()};
  double walked = 0;
  for (std::size_t i = 1; i < path.size(); ++i) {
    const double leg = glm::distance(path[i - 1], path[i]);
    while (std::ssize(points) < segments && spacing * static_cast<double>(points.size()) < walked + leg)
      points.push_back(
          glm::mix(path[i - 1], path[i], (spacing * static_cast<double>(points.size()) - walked) / leg));
    walked += leg;
  }
  points.resize(segments + 1, path.back());
  return points;
}

// Where a rising function of [low, high] passes 0.
template <class Function>
double root_of(double low, double high, const Function& function) {
  for (int halving = 0; halving < 50; ++halving)
    (function((low + high) / 2) < 0 ? low : high) = (low + high) / 2;
  return (low + high) / 2;
}

// Points at equal distances along the catenary y = a·cosh(x/a) that is `length` long between the two ends.
Points hang_between(glm::dvec3 from, glm::dvec3 to, double length, int segments) {
  const double rise = to.y - from.y;
  const glm::dvec3 level(to.x - from.x, 0, to.z - from.z);
  // Ends that are straight above each other would leave no room for the loop, so it hangs a little to one
  // side.
  const double span = std::max(glm::length(level), 0.02 * length);
  const glm::dvec3 heading = glm::length(level) > 0 ? glm::normalize(level) : glm::dvec3(1, 0, 0);
  const double slackness = std::sqrt(length * length - rise * rise) / span;
  const double half_angle = root_of(1e-6, 20, [&](double u) { return std::sinh(u) / u - slackness; });
  const double a = span / (2 * half_angle);
  const double first_angle = std::atanh(rise / length) - half_angle;
  Points points;
  for (int i = 0; i <= segments; ++i) {
    const double angle = std::asinh(std::sinh(first_angle) + length * i / segments / a);
    points.push_back(from + a * (angle - first_angle) * heading +
                     glm::dvec3(0, a * (std::cosh(angle) - std::cosh(first_angle)), 0));
  }
  const glm::dvec3 shortfall = to - points.back();
  for (int i = 1; i <= segments; ++i) points[i] += shortfall * (1.0 * i / segments);
  return points;
}

// Bending stores bending/(2·l³) × |a − 2b + c|² at each three particles in a row. That square is
// 2|a − b|² + 2|b − c|² − |a − c|², so it is the energy of three springs with no rest length, one of them
// with a constant below 0. The first two join the segments' own springs.
void add_bending(float constant, Shape& shape, Variation& variation) {
  const auto segments = static_cast<std::uint32_t>(shape.springs.size());
  for (std::uint32_t i = 0; i < segments; ++i) {
    const float bends = (i > 0 ? 1.0F : 0.0F) + (i + 1 < segments ? 1.0F : 0.0F);
    variation.stiffness.push_back(1 + 2 * bends * constant);
    variation.damping.push_back(1);
    shape.springs[i].rest /= variation.stiffness.back();
  }
  for (std::uint32_t i = 0; i + 1 < segments; ++i) {
    shape.springs.push_back({i, i + 2, 0, SpringKind::bend});
    variation.stiffness.push_back(-constant);
    variation.damping.push_back(0);
  }
}

// What the network holds when the rope is straight and at its rest length.
double energy_when_straight(const Shape& shape, const Network& network, double spring) {
  double energy = 0;
  for (std::size_t i = 0; i < network.springs.size(); ++i) {
    double stretch = -network.springs[i].rest;
    for (std::uint32_t segment = network.springs[i].a; segment < network.springs[i].b; ++segment)
      stretch += shape.springs[segment].rest;
    energy += spring * network.stiffness_of(i) * stretch * stretch / 2;
  }
  return energy;
}

}  // namespace

NewBody make_rope(const RopeDef& def) {
  require(def.segments >= 1, "segments must be at least 1, not {}", def.segments);
  require_room_for(def.segments + 1.0);
  require_amount("length", def.length);
  require_positive("radius", def.radius);
  require_positive("density", def.density);
  require_positive("stretch", def.stretch);
  require_amount("bending", def.bending);
  require_amount("damping", def.damping);
  require_valid(def.placement);
  Points path;
  for (const glm::vec3& point : def.path.empty() ? std::vector{def.from, def.to} : def.path)
    path.emplace_back(def.placement.apply(point));
  const double path_length = length_of(path);
  require_finite("a rope's points", path_length);
  const bool is_slack = def.path.empty() && def.length > 1.0001 * path_length;
  require(path_length > 0 || is_slack, "a rope must start along two or more different points");
  const double length = def.length > 0 ? def.length : path_length;
  const Points points =
      is_slack ? hang_between(path[0], path[1], length, def.segments) : spread_along(path, def.segments);

  // Where the path bends, a segment cuts the corner. It rests at that shorter length, so the rope starts
  // relaxed.
  Shape shape{.positions = {points.begin(), points.end()}};
  const double rest_share = is_slack ? 1 : length / path_length;
  Variation variation{
      .mobility = std::vector<float>(points.size(), static_cast<float>(def.segments / (def.segments + 1.0)))};
  variation.mobility.front() = variation.mobility.back() *= 2;  // an end carries half a segment
  for (std::uint32_t i = 0; i + 1 < points.size(); ++i)
    shape.springs.push_back({i, i + 1,
                             static_cast<float>(rest_share * glm::distance(points[i], points[i + 1])),
                             SpringKind::structural});

  const double segment = length / def.segments;
  const SpringMaterial material{.mass = static_cast<float>(def.density * length),
                                .spring = static_cast<float>(def.stretch / segment),
                                .damper = def.damping * std::sqrt(def.stretch * def.density),
                                .friction = def.friction};
  Shape sprung = shape;
  if (def.bending > 0)
    add_bending(static_cast<float>(def.bending / (def.stretch * segment * segment)), sprung, variation);
  const auto network = std::make_shared<Network>(sprung, KindScales{1, 1, 1}, variation);
  const double rest_energy = energy_when_straight(shape, *network, material.spring);
  return {{.kind = Body::Kind::rope,
           .shape = std::make_shared<Shape>(std::move(shape)),
           .network = network,
           .material = material,
           .radius = def.radius,
           .rest_energy = rest_energy},
          {def.velocity}};
}

}  // namespace kinelab::sim
