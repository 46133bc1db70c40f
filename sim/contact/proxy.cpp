#include "sim/contact/proxy.hpp"

#include <algorithm>
#include <cmath>

#include "sim/contact/tolerances.hpp"

namespace kinelab::sim {

float friction_between(float a, float b) {
  return std::max(a, b) >= sticking_friction ? sticking_friction : std::sqrt(a * b);
}

float Proxy::slack() const {
  return (tolerances.edge_share - tolerances.threat_share) / 2 * thickness * least_thinning +
         tolerances.margin_share * radius;
}

Spacing spacing_of(const Proxy& a, const Proxy& b, PairKind kind) {
  const float soft_radius = (a.is_collider ? 0 : a.radius) + (b.is_collider ? 0 : b.radius);
  const float radius = a.radius + b.radius;
  const float thickness = (a.thickness + b.thickness) / 2;
  // Cloth rests on its own vertices where it can. A triangle or an edge that rested on something would rock.
  const bool is_backed_by_vertices =
      kind == PairKind::edge_edge ? (a.has_triangles || a.is_collider) && (b.has_triangles || b.is_collider)
                                  : a.is_collider && b.has_triangles;
  const float layer = thickness * (is_backed_by_vertices ? tolerances.edge_share : 1);
  // Beside a thing with no thickness of its own, cloth has half the gap that it has beside cloth. The search
  // reaches far enough beyond that for slack(), and not so far that cloth at rest finds every edge of a fine
  // mesh.
  const float reach = a.thickness > 0 && b.thickness > 0 ? layer : 1.2F * layer;
  const float core = radius - (1 - tolerances.core_share) * soft_radius;
  return {.core = core,
          .threat = core + tolerances.threat_share * (thickness + soft_radius),
          .rest = radius + tolerances.rest_share * layer,
          .reach = radius + reach + tolerances.margin_share * soft_radius};
}

void Proxies::reset(std::size_t vertices) {
  list.clear();
  yielding.clear();
  owner.assign(vertices, 0);
  inverse_mass.assign(vertices, 0);
  thinning.assign(vertices, 1);
  is_pinned.assign(vertices, 0);
}

void Proxies::add(Proxy proxy, std::span<const float> own_thinning) {
  std::fill_n(owner.begin() + proxy.first, proxy.count, list.size());
  std::ranges::copy(own_thinning, thinning.begin() + proxy.first);
  if (!own_thinning.empty()) proxy.least_thinning = std::ranges::min(own_thinning);
  list.push_back(proxy);
}

std::pair<std::uint32_t, std::uint32_t> Proxies::span_of_bodies() const {
  std::uint32_t begin = ~0U, end = 0;
  for (const Proxy& proxy : list) {
    if (proxy.is_collider) continue;
    begin = std::min<std::uint32_t>(begin, proxy.first);
    end = std::max<std::uint32_t>(end, proxy.first + proxy.count);
  }
  return {begin, end - begin};
}

}  // namespace kinelab::sim
