#include "sim/contact/self_contact.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numeric>
#include <utility>

#include "sim/core/parallel.hpp"

namespace kinelab::sim {

namespace {

// These are shares of the surface's thickness. Vertices hold layers apart, so edges, whose pairs are many
// more, can have less.
constexpr float edge_share = 0.5F;
constexpr float threat_share = 0.05F;
// A pair that the search left out keeps its plane until both its parts have moved this far.
constexpr float slack_share = (edge_share - threat_share) / 2;

constexpr float rest_share = 0.75F;  // of a pair's thickness; the rest keeps a resting pair within reach

constexpr int pushing_rounds = 5, passes = 4;
constexpr std::size_t most_pairs_per_vertex = 300;

bool has_any(const Pair& pair, const std::vector<std::uint8_t>& flags) {
  return (flags[pair.vertex[0]] | flags[pair.vertex[1]] | flags[pair.vertex[2]] | flags[pair.vertex[3]]) != 0;
}

// Whether the closest points are a vertex and a face or an edge, or the insides of two edges. Any other pair
// has neighbours that hold the same parts apart.
bool is_telling(PairKind kind, const glm::dvec4& weights) {
  int zeros = 0;
  for (int i = 0; i < 4; ++i) zeros += std::abs(weights[i]) < 1e-6 ? 1 : 0;
  return zeros <= (kind == PairKind::vertex_triangle ? 1 : 0);
}

}  // namespace

bool SelfContact::resolve(const Problem& problem, std::vector<Touch>& touches) {
  const std::size_t count = problem.moves.size();
  searched_.clear();
  pairs_.clear();
  zoned_.clear();
  is_moved_.assign(count, 1);
  zone_parent_.resize(count);
  std::iota(zone_parent_.begin(), zone_parent_.end(), 0);

  for (int round = 0; search(problem); ++round) {
    if (!examine_moved(problem)) {
      touches.clear();
      for (std::size_t i = 0; i < pairs_.size(); ++i) {
        if (contacts_[i].is_touch) touches.push_back(contacts_[i].touch);
      }
      return true;
    }
    if (round < pushing_rounds) {
      push_threats_apart(problem, touches);
    } else {
      join_zones(problem);
      move_zones(problem);
    }
  }
  touches.clear();
  zoned_.resize(count);
  std::iota(zoned_.begin(), zoned_.end(), 0);
  std::fill(zone_parent_.begin(), zone_parent_.end(), 0);
  move_zones(problem);
  return false;
}

// Brings the pairs up to date for the vertices that have gone further than the last search allowed for.
bool SelfContact::search(const Problem& problem) {
  const std::span<const Move> moves = problem.moves;
  const float thickness = problem.surface.thickness;
  const bool is_first = searched_.empty();
  if (is_first) {
    // A motion that all share brings no pair nearer, and would only lengthen the boxes.
    glm::vec3 sum(0);
    for (const Move& move : moves) sum += move.to - move.from;
    drift_ = sum / static_cast<float>(moves.size());
    searched_.resize(moves.size());
  }
  is_marked_.assign(moves.size(), 0);
  bool has_strays = false;
  for (std::size_t i = 0; i < moves.size(); ++i) {
    if (!is_moved_[i]) continue;
    const glm::vec3 strayed = moves[i].to - drift_ - searched_[i].to;
    if (!is_first && dot(strayed, strayed) < slack_share * slack_share * thickness * thickness) continue;
    searched_[i] = {moves[i].from, moves[i].to - drift_};
    is_marked_[i] = 1;
    has_strays = true;
  }
  if (!has_strays) return true;

  std::size_t kept = 0;
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    if (has_any(pairs_[i], is_marked_)) continue;
    pairs_[kept] = pairs_[i];
    contacts_[kept++] = contacts_[i];
  }
  pairs_.resize(kept);
  const bool is_complete = search_.find({problem.surface, searched_, is_marked_, thickness,
                                         edge_share * thickness, most_pairs_per_vertex * moves.size()},
                                        pairs_);
  if (contacts_.size() < pairs_.size()) contacts_.resize(pairs_.size());
  return is_complete;
}

SelfContact::Contact SelfContact::examine(const Problem& problem, const Pair& pair) const {
  Corners from;
  Corners to;
  float freedom = 0;
  for (int i = 0; i < 4; ++i) {
    from[i] = problem.moves[pair.vertex[i]].from;
    to[i] = problem.moves[pair.vertex[i]].to;
    freedom += problem.is_free[pair.vertex[i]];
  }
  const auto in_first_zone = [&](int i) {
    return zone_parent_[pair.vertex[i]] == zone_parent_[pair.vertex[0]];
  };
  if (freedom == 0 || (!zoned_.empty() && in_first_zone(1) && in_first_zone(2) && in_first_zone(3)))
    return {};

  double thickness = problem.surface.thickness * (pair.kind == PairKind::edge_edge ? edge_share : 1);
  if (problem.surface.has_tight_spots) {
    Corners rest;
    for (int i = 0; i < 4; ++i) rest[i] = problem.surface.rest[pair.vertex[i]];
    thickness = std::min(thickness, 0.6 * closest(pair.kind, rest).distance);
  }
  const double too_near = std::min<double>(threat_share * problem.surface.thickness, thickness / 4);

  Closest nearest = closest(pair.kind, to);
  bool is_threat = false;
  if (nearest.distance < too_near || gap_along(pair.kind, from, nearest.normal) < too_near) {
    // A pair that starts too near may stay so, but not come nearer. One that starts touching has no sides.
    const double limit = std::min(too_near, 0.99 * closest(pair.kind, from).distance);
    if (limit < 1e-9) return {};
    const std::optional<Closest> approach = first_approach(pair.kind, from, to, limit);
    is_threat = approach || nearest.distance < limit;
    nearest = approach.value_or(nearest);
  }
  if (!is_threat && (nearest.distance >= thickness || !is_telling(pair.kind, nearest.weights))) return {};
  return {{pair.vertex, nearest.weights, nearest.normal, rest_share * static_cast<float>(thickness)},
          true,
          is_threat};
}

// True if any pair is a threat.
bool SelfContact::examine_moved(const Problem& problem) {
  std::atomic<bool> has_threats = false;
  parallel_chunks(pairs_.size(), 512, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (has_any(pairs_[i], is_moved_)) contacts_[i] = examine(problem, pairs_[i]);
      if (contacts_[i].is_threat) has_threats = true;
    }
  });
  std::fill(is_moved_.begin(), is_moved_.end(), 0);
  return has_threats;
}

// With the touches that share a vertex with them, which would otherwise become the next threats.
void SelfContact::push_threats_apart(const Problem& problem, std::vector<Touch>& touches) {
  is_marked_.assign(is_moved_.size(), 0);
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    if (!contacts_[i].is_threat) continue;
    for (const std::int32_t vertex : pairs_[i].vertex) is_marked_[vertex] = 1;
  }
  touches.clear();
  pushed_.clear();
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    if (!contacts_[i].is_touch || !has_any(pairs_[i], is_marked_)) continue;
    touches.push_back(contacts_[i].touch);
    for (const std::int32_t vertex : pairs_[i].vertex) {
      if (!std::exchange(is_moved_[vertex], 1) && problem.is_free[vertex] > 0) pushed_.push_back(vertex);
    }
  }
  for (int pass = 0; pass < passes; ++pass) {
    push_apart(touches, problem, 3 * threat_share * problem.surface.thickness);
    for (const std::int32_t vertex : pushed_) keep_out(problem.obstacles, problem.moves[vertex]);
  }
}

std::int32_t SelfContact::zone_of(std::int32_t vertex) {
  while (zone_parent_[vertex] != vertex) vertex = zone_parent_[vertex] = zone_parent_[zone_parent_[vertex]];
  return vertex;
}

void SelfContact::join_zones(const Problem& problem) {
  is_marked_.assign(problem.moves.size(), 0);
  for (const std::int32_t vertex : zoned_) is_marked_[vertex] = 1;
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    if (!contacts_[i].is_threat) continue;
    for (const std::int32_t vertex : pairs_[i].vertex) {
      if (!std::exchange(is_marked_[vertex], 1)) zoned_.push_back(vertex);
      zone_parent_[zone_of(vertex)] = zone_of(pairs_[i].vertex[0]);
    }
  }
}

// Each zone makes the mean of its vertices' moves, which keeps its momentum.
void SelfContact::move_zones(const Problem& problem) {
  zones_.resize(problem.moves.size());
  for (const std::int32_t vertex : zoned_) {
    zone_parent_[vertex] = zone_of(vertex);
    zones_[vertex] = {glm::vec3(0), 0, problem.moves[vertex].from.y, false};
  }
  for (const std::int32_t vertex : zoned_) {
    const Move& move = problem.moves[vertex];
    Zone& zone = zones_[zone_parent_[vertex]];
    zone = {zone.sum + (move.to - move.from), zone.count + 1, std::min(zone.lowest, move.from.y),
            zone.is_fixed || problem.is_free[vertex] == 0};
  }
  for (const std::int32_t vertex : zoned_) {
    const Zone& zone = zones_[zone_parent_[vertex]];
    glm::vec3 shift = zone.sum / zone.count;
    if (problem.obstacles.ground) shift.y = std::max(shift.y, -zone.lowest);
    Move& move = problem.moves[vertex];
    move.to = zone.is_fixed ? move.from : move.from + shift;
    is_moved_[vertex] = 1;
  }
}

}  // namespace kinelab::sim
