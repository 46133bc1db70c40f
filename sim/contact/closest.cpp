#include "sim/contact/closest.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

// The closest points follow Ericson, "Real-Time Collision Detection", 2005, section 5.1.
namespace kinelab::sim {

namespace {

constexpr double tiny = 1e-60;  // keeps a degenerate edge or triangle from dividing by zero

double share(double part, double whole) { return std::clamp(part / (whole + tiny), 0.0, 1.0); }

glm::dvec4 vertex_triangle_weights(const Corners& c) {
  const glm::dvec3 p = c[0] - c[1];
  const glm::dvec3 u = c[2] - c[1];
  const glm::dvec3 v = c[3] - c[1];
  const double uu = dot(u, u), uv = dot(u, v), vv = dot(v, v), pu = dot(p, u), pv = dot(p, v);
  const auto weights = [](double s, double t) { return glm::dvec4(1, s + t - 1, -s, -t); };

  const double determinant = uu * vv - uv * uv;
  const double s = vv * pu - uv * pv;
  const double t = uu * pv - uv * pu;
  if (s > 0 && t > 0 && s + t < determinant && determinant > 1e-14 * uu * vv)
    return weights(s / determinant, t / determinant);

  // The squared distance to the point (a, b) of the triangle, less a constant.
  const auto cost = [&](double a, double b) {
    return a * (a * uu + 2 * (b * uv - pu)) + b * (b * vv - 2 * pv);
  };
  const double on_u = share(pu, uu);
  const double on_v = share(pv, vv);
  const double on_far = share(pv - pu + uu - uv, uu - 2 * uv + vv);
  const double cost_u = cost(on_u, 0);
  const double cost_v = cost(0, on_v);
  if (cost(1 - on_far, on_far) < std::min(cost_u, cost_v)) return weights(1 - on_far, on_far);
  return cost_u < cost_v ? weights(on_u, 0) : weights(0, on_v);
}

glm::dvec4 edge_edge_weights(const Corners& c) {
  const glm::dvec3 u = c[1] - c[0];
  const glm::dvec3 v = c[3] - c[2];
  const glm::dvec3 p = c[2] - c[0];
  const double uu = dot(u, u), uv = dot(u, v), vv = dot(v, v), pu = dot(p, u), pv = dot(p, v);
  const double on_lines = share(pu * vv - pv * uv, uu * vv - uv * uv);
  const double t = share(on_lines * uv - pv, vv);
  const double s = share(t * uv + pu, uu);
  return {1 - s, s, t - 1, -t};
}

int first_part_size(PairKind kind) { return kind == PairKind::vertex_triangle ? 1 : 2; }

}  // namespace

Closest closest(PairKind kind, const Corners& corners) {
  const glm::dvec4 weights =
      kind == PairKind::vertex_triangle ? vertex_triangle_weights(corners) : edge_edge_weights(corners);
  glm::dvec3 offset(0);
  for (int i = 0; i < 4; ++i) offset += weights[i] * corners[i];
  const double distance = glm::length(offset);
  return {weights, offset * (1 / (distance + tiny)), distance};
}

double gap_along(PairKind kind, const Corners& corners, glm::dvec3 direction) {
  const auto height = [&](int i) { return dot(corners[i], direction); };
  const double second_top = std::max(height(2), height(3));
  if (kind == PairKind::edge_edge) return std::min(height(0), height(1)) - second_top;
  return height(0) - std::max(height(1), second_top);
}

// Conservative advancement (Mirtich, "Impulse-based Dynamic Simulation of Rigid Body Systems", 1996): go on
// for as long as the plane between the closest points still parts the two. It needs no roots of a cubic,
// and an inexact normal only shortens a stride.
std::optional<Closest> first_approach(PairKind kind, const Corners& from, const Corners& to, double limit,
                                      double floor) {
  constexpr int most_strides = 40;
  Corners now = from;
  for (int stride = 1;; ++stride) {
    const Closest nearest = closest(kind, now);
    if (nearest.distance < limit || stride == most_strides) return nearest;
    double safe = 1;  // of what is left of the motion
    for (int a = 0; a < first_part_size(kind); ++a) {
      for (int b = first_part_size(kind); b < 4; ++b) {
        const double room_now = dot(now[a] - now[b], nearest.normal) - floor;
        const double room_at_end = dot(to[a] - to[b], nearest.normal) - floor;
        if (room_now <= 0) return nearest;
        if (room_at_end < 0) safe = std::min(safe, room_now / (room_now - room_at_end));
      }
    }
    if (safe == 1) return {};
    for (int i = 0; i < 4; ++i) now[i] += safe * (to[i] - now[i]);
  }
}

std::optional<Closest> first_approach(PairKind kind, const Corners& from, const Corners& to, double limit) {
  return first_approach(kind, from, to, limit, limit / 2);
}

}  // namespace kinelab::sim
