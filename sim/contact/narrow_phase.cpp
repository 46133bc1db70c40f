#include "sim/contact/narrow_phase.hpp"

#include <algorithm>

#include "sim/contact/contact_mesh.hpp"

namespace kinelab::sim {

namespace {

template <class Position>
Corners corners_of(const Pair& pair, const Position& position) {
  return {position(pair.vertex[0]), position(pair.vertex[1]), position(pair.vertex[2]),
          position(pair.vertex[3])};
}

// Between two meshes, a contact needs its closest points to be a vertex and a face or an edge, or the insides
// of two edges. Any other pair has neighbours that hold the same parts apart.
bool is_redundant(PairKind kind, const glm::vec4& weights) {
  int zeros = 0;
  for (int i = 0; i < 4; ++i) zeros += std::abs(weights[i]) < 1e-5F ? 1 : 0;
  return zeros > (kind == PairKind::vertex_triangle ? 1 : 0);
}

}  // namespace

NarrowPhase::NarrowPhase(const Proxies& proxies, std::span<const Move> moves, const Pair& pair)
    : proxies_(proxies),
      moves_(moves),
      first_(proxies.of(pair.vertex[0])),
      second_(proxies.of(pair.vertex[3])),
      spacing_(spacing_of(first_, second_, pair.kind)) {}

double NarrowPhase::distance_at_rest(const Pair& pair) const {
  const auto at_rest = [&](std::int32_t vertex) {
    const Proxy& proxy = proxies_.of(vertex);
    return proxy.surface->rest[vertex - proxy.first];
  };
  return closest(pair.kind, corners_of(pair, at_rest)).distance;
}

// Parts of one body that lie near each other even at rest must not push each other apart.
std::optional<Spacing> NarrowPhase::spacing_within_one(const Pair& pair) const {
  if (first_.neighbours > 0 && std::abs(pair.vertex[0] - pair.vertex[2]) <= first_.neighbours) return {};
  if (first_.least_thinning == 1 && !first_.surface->has_tight_spots) return spacing_;
  float thinning = 1;
  for (const std::int32_t vertex : pair.vertex) thinning = std::min(thinning, proxies_.thinning[vertex]);
  const float reach = std::min(thinning * spacing_.reach, 0.6F * static_cast<float>(distance_at_rest(pair)));
  return Spacing{0, std::min(thinning * spacing_.threat, reach / 4), tolerances.rest_share * reach, reach};
}

// A rope that is tied to the middle of a ball, or a curtain that is pinned along the axis of its rail, starts
// inside that thing, and is meant to stay there.
bool NarrowPhase::starts_attached(const Pair& pair) const {
  if (!first_.has_pins && !second_.has_pins) return false;
  const auto is_pinned = [&](std::int32_t vertex) { return proxies_.is_pinned[vertex] != 0; };
  const float inside = std::ranges::any_of(pair.vertex, is_pinned)
                           ? spacing_.rest
                           : 0.9F * std::max(first_.radius, second_.radius);
  return inside > 0 && distance_at_rest(pair) < inside;
}

// Whether a collider's side of the contact is an edge or a corner from which its surface comes still nearer
// to the cloth. Such a contact leans into the surface, and cloth that slid toward it would trip. The nearer
// triangle holds the cloth up.
bool NarrowPhase::is_on_inner_edge(const Contact& contact) const {
  const Proxy& collider = first_.is_collider ? first_ : second_;
  if (collider.fans == nullptr || first_.is_tracked() || second_.is_tracked()) return false;
  const float side = first_.is_collider ? 1 : -1;
  std::array<std::int32_t, 4> ends{};
  int count = 0;
  for (int c = 0; c < 4; ++c) {
    if (side * contact.weights[c] > 1e-5F) ends[count++] = contact.vertex[c] - collider.first;
  }
  if (count == 3) return false;
  const auto leans_in = [&](std::uint32_t corner) {
    const glm::vec3 line = moves_[collider.first + corner].to - moves_[collider.first + ends[0]].to;
    return -side * dot(line, contact.normal) > 2e-3F * glm::length(line);
  };
  return std::ranges::any_of(collider.fans->of(ends[0]), [&](glm::ivec2 rim) {
    return (count == 1 || rim.x == ends[1] || rim.y == ends[1]) && (leans_in(rim.x) || leans_in(rim.y));
  });
}

Verdict NarrowPhase::examine(const Pair& pair, const Screened& screened, Contact& contact) const {
  const bool is_within_one = &first_ == &second_;
  const std::optional<Spacing> own = is_within_one ? spacing_within_one(pair) : spacing_;
  if (!own || (!is_within_one && starts_attached(pair))) return Verdict::apart;
  const Spacing spacing = *own;
  const auto verdict = [&](glm::vec4 weights, glm::vec3 normal, double distance, bool is_threat) {
    if (!is_threat && distance >= spacing.reach) return Verdict::apart;
    if (!is_threat && first_.is_only_triangles && second_.is_only_triangles &&
        is_redundant(pair.kind, weights))
      return Verdict::apart;
    contact = {pair.vertex, weights, normal, spacing.rest};
    if (is_threat) return Verdict::threat;
    return !is_within_one && is_on_inner_edge(contact) ? Verdict::apart : Verdict::contact;
  };
  if (std::min(screened.gap_before, screened.gap_after) > spacing.threat) {
    const float closing = std::max(screened.gap_before - screened.gap_after, 0.0F);
    return verdict(screened.weights, screened.normal, screened.distance - tolerances.foresight * closing,
                   false);
  }

  const Corners from = corners_of(pair, [&](std::int32_t vertex) { return moves_[vertex].from; });
  const Corners to = corners_of(pair, [&](std::int32_t vertex) { return moves_[vertex].to; });
  // A pair that starts too near may stay so, but not come nearer. One that starts touching has no sides.
  const double start = closest(pair.kind, from).distance;
  if (start < 1e-9) return Verdict::apart;
  const double core = start > spacing.core + 1e-6 ? spacing.core : 0;
  const double limit = std::min<double>(spacing.threat, core + 0.99 * (start - core));
  const std::optional<Closest> approach = first_approach(pair.kind, from, to, limit, (core + limit) / 2);
  const Closest nearest = approach ? *approach : closest(pair.kind, to);
  return verdict(nearest.weights, nearest.normal, nearest.distance, approach || nearest.distance < limit);
}

}  // namespace kinelab::sim
