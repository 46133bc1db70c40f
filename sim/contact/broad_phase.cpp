#include "sim/contact/broad_phase.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include "sim/contact/tolerances.hpp"

namespace kinelab::sim {

namespace {

// What a box must grow by, to hold itself through this drift and the foreseen ones, with room round it.
Bounds growth_for(glm::vec3 drift, float room) {
  const glm::vec3 ahead = (1 + tolerances.foresight) * drift;
  return {glm::min(ahead, 0.0F) - room, glm::max(ahead, 0.0F) + room};
}

// The room that a proxy's own boxes have round them, where they are not thinned.
float margin_of(const Proxy& proxy, PairKind kind) {
  return proxy.collides_with_itself ? spacing_of(proxy, proxy, kind).reach / 2 : 0;
}

}  // namespace

void BroadPhase::refit(const Proxy& proxy, const Proxies& proxies, BoxTrees::Sweep sweep, Swept& swept) {
  const bool is_new_round = sweep.is_changed.empty();
  const bool is_still = proxy.is_collider && !proxy.motion;
  sweep.moves = sweep.moves.subspan(proxy.first, proxy.count);
  if (!is_new_round) sweep.is_changed = sweep.is_changed.subspan(proxy.first, proxy.count);
  const auto is_set = [](std::uint8_t flag) { return flag != 0; };
  if (is_new_round ? is_still && swept.is_still
                   : proxy.is_collider || std::ranges::none_of(sweep.is_changed, is_set))
    return swept.trees.mark_unchanged();

  if (is_new_round) swept.drift = mean_move(sweep.moves);
  if (proxy.least_thinning < 1)
    sweep.thinning = std::span(proxies.thinning).subspan(proxy.first, proxy.count);
  sweep.vertex_margin = margin_of(proxy, PairKind::vertex_triangle);
  sweep.edge_margin = margin_of(proxy, PairKind::edge_edge);
  sweep.drift = swept.drift;
  swept.is_still = is_still;
  swept.trees.surface = proxy.surface;
  swept.trees.first = proxy.first;
  swept.trees.refit(sweep);
  const Bounds own = swept.trees.bounds();
  const Bounds growth =
      growth_for(swept.drift, (1 + tolerances.margin_share) * proxy.radius + proxy.thickness);
  swept.bounds = {own.low + growth.low, own.high + growth.high};
}

bool BroadPhase::search(const Proxies& proxies, std::uint32_t first, std::uint32_t second,
                        std::span<const Move> moves, std::vector<Pair>& pairs) {
  if (!swept_[first].trees.is_changed() && !swept_[second].trees.is_changed()) return true;
  const auto find_kind = [&](PairKind kind, std::uint32_t a, std::uint32_t b) {
    const Spacing spacing = spacing_of(proxies.list[a], proxies.list[b], kind);
    TreeSearch::Query query{moves, spacing.threat, spacing.reach, tolerances.foresight};
    const auto least_margin = [&](const Proxy& proxy) {
      return proxy.least_thinning * margin_of(proxy, kind);
    };
    if (a != b) {
      query.growth =
          growth_for(swept_[a].drift - swept_[b].drift,
                     spacing.reach - least_margin(proxies.list[a]) - least_margin(proxies.list[b]));
    } else if (proxies.list[a].least_thinning < 1) {
      query.thinning = proxies.thinning;
    }
    return search_.find(kind, swept_[a].trees, swept_[b].trees, query, most_pairs_, pairs);
  };
  const Proxy &a = proxies.list[first], &b = proxies.list[second];
  // A point that clears every triangle clears their edges. A ball or a rope meets a round collider by its
  // edges alone.
  const bool needs_edges =
      !(a.is_only_points && b.is_only_triangles) && !(b.is_only_points && a.is_only_triangles);
  const bool needs_vertices = a.has_triangles || b.has_triangles;
  return (!needs_vertices || find_kind(PairKind::vertex_triangle, first, second)) &&
         (!needs_vertices || first == second || find_kind(PairKind::vertex_triangle, second, first)) &&
         (!needs_edges || find_kind(PairKind::edge_edge, first, second));
}

bool BroadPhase::find(const Proxies& proxies, std::span<const Move> moves,
                      std::span<const std::uint8_t> is_changed, std::vector<Pair>& pairs) {
  swept_.resize(proxies.list.size());
  order_.clear();
  std::size_t levels = 0;
  for (std::uint32_t i = 0; i < proxies.list.size(); ++i) {
    const Surface* const surface = proxies.list[i].surface;
    if (surface == nullptr || surface->vertices.empty()) continue;
    order_.push_back(i);
    levels = std::max(levels, BoxTrees::levels_for(*surface));
  }
  for (const std::uint32_t i : order_)
    refit(proxies.list[i], proxies, {.moves = moves, .is_changed = is_changed, .levels = levels}, swept_[i]);

  // Sweep and prune along x (Baraff, "Dynamic Simulation of Non-Penetrating Rigid Bodies", 1992).
  std::ranges::sort(order_, {}, [&](std::uint32_t i) { return std::pair(swept_[i].bounds.low.x, i); });
  most_pairs_ = tolerances.most_pairs_per_vertex * moves.size();
  for (auto a = order_.begin(); a != order_.end(); ++a) {
    if (proxies.list[*a].collides_with_itself && !search(proxies, *a, *a, moves, pairs)) return false;
    const Bounds& own = swept_[*a].bounds;
    for (auto b = a + 1; b != order_.end() && swept_[*b].bounds.low.x <= own.high.x; ++b) {
      const Bounds& other = swept_[*b].bounds;
      if (any(greaterThan(own.low, other.high)) || any(greaterThan(other.low, own.high))) continue;
      if (proxies.list[*a].is_collider && proxies.list[*b].is_collider) continue;
      if (!search(proxies, std::min(*a, *b), std::max(*a, *b), moves, pairs)) return false;
    }
  }
  return true;
}

}  // namespace kinelab::sim
