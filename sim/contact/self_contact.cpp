#include "sim/contact/self_contact.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numeric>
#include <utility>

#include "sim/core/parallel.hpp"

namespace kinelab::sim {
long dbg[8];

namespace {

// These are shares of the surface's thickness. Vertices hold layers apart, so edges, whose pairs are many
// more, can have less.
constexpr float edge_share = 0.5F;
constexpr float threat_share = 0.05F;
// A pair that the search left out keeps its plane until both its parts have moved this far.
constexpr float slack_share = (edge_share - threat_share) / 2;

constexpr int first_passes = 4;
constexpr int pushing_rounds = 6;
constexpr float fastest_parting = 0.1F;  // m/s; parting squeezed layers at once would fling them apart
constexpr std::size_t most_pairs_per_vertex = 300;

bool has_any(const Pair& pair, const std::vector<std::uint8_t>& flags) {
  return (flags[pair.vertex[0]] | flags[pair.vertex[1]] | flags[pair.vertex[2]] | flags[pair.vertex[3]]) != 0;
}

glm::vec3 limited(glm::vec3 vector, float most) {
  const float square = dot(vector, vector);
  return square > most * most ? vector * (most / std::sqrt(square)) : vector;
}

// Takes a vertex that other layers have pressed into an obstacle out again, with the friction of that load.
void keep_out(const Obstacles& obstacles, Move& move) {
  const auto push = [&](glm::vec3 normal, float depth) {
    const glm::vec3 motion = move.to - move.from;
    move.to += depth * normal - limited(motion - dot(motion, normal) * normal, obstacles.friction * depth);
  };
  if (const auto& box = obstacles.solid) {
    const glm::vec3 outside =
        move.to - glm::clamp(move.to, box->center - box->half_size, box->center + box->half_size);
    const float distance = glm::length(outside);
    if (distance > 0 && distance < box->radius) push(outside / distance, box->radius - distance);
  }
  if (obstacles.ground && move.to.y < 0) push({0, 1, 0}, -move.to.y);
}

}  // namespace

bool SelfContact::resolve(const Problem& problem) {
  const std::size_t count = problem.moves.size();
  searched_.clear();
  pairs_.clear();
  zoned_.clear();
  is_moved_.assign(count, 1);
  zone_parent_.resize(count);
  std::iota(zone_parent_.begin(), zone_parent_.end(), 0);

  for (int round = 0; search(problem); ++round) {
    const bool has_threats = examine_moved(problem);
    ++dbg[0];
    if (round > 0 && !has_threats) {
      dbg[3] += zoned_.size();
      return true;
    }
    if (round < pushing_rounds) {
      select_contacts(round > 0);
      if (round == 0) {
        dbg[1] += pairs_.size();
        dbg[2] += selected_.size();
      }
      if (selected_.empty()) return true;
      push_apart(problem, round == 0 ? first_passes : 2 * first_passes);
    } else {
      join_zones(problem);
      move_zones(problem);
    }
  }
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
  ++dbg[4];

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
  if (freedom == 0 || (has_zones() && in_first_zone(1) && in_first_zone(2) && in_first_zone(3))) return {};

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
  if (!is_threat && nearest.distance >= thickness) return {};

  double gap_before = 0;
  for (int i = 0; i < 4; ++i) gap_before += nearest.weights[i] * dot(from[i], nearest.normal);
  const double parting = std::max<double>(fastest_parting * problem.duration, 3 * too_near);
  const double wanted_gap = std::min(thickness, std::max(gap_before, 0.0) + parting);
  return {nearest.weights, nearest.normal, static_cast<float>(wanted_gap), 0, glm::vec3(0), true, is_threat};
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

void SelfContact::select_contacts(bool only_near_threats) {
  is_marked_.assign(is_moved_.size(), only_near_threats ? 0 : 1);
  for (std::size_t i = 0; only_near_threats && i < pairs_.size(); ++i) {
    if (!contacts_[i].is_threat) continue;
    for (const std::int32_t vertex : pairs_[i].vertex) is_marked_[vertex] = 1;
  }
  selected_.clear();
  touched_.clear();
  for (std::uint32_t i = 0; i < pairs_.size(); ++i) {
    if (!contacts_[i].is_near || !has_any(pairs_[i], is_marked_)) continue;
    selected_.push_back(i);
    for (const std::int32_t vertex : pairs_[i].vertex) {
      if (!std::exchange(is_moved_[vertex], 1)) touched_.push_back(vertex);
    }
  }
}

// Projected Gauss–Seidel. A contact may only push, and its grip is at most friction times its push.
void SelfContact::push_apart(const Problem& problem, int passes) {
  for (int pass = 0; pass < passes; ++pass) {
    for (const std::uint32_t index : selected_) {
      Contact& contact = contacts_[index];
      const auto& vertex = pairs_[index].vertex;
      const Move origin = problem.moves[vertex[0]];
      glm::vec3 before(0);
      glm::vec3 after(0);
      float mobility = 1e-6F;
      for (int i = 0; i < 4; ++i) {
        before += contact.weights[i] * (problem.moves[vertex[i]].from - origin.from);
        after += contact.weights[i] * (problem.moves[vertex[i]].to - origin.to);
        mobility += contact.weights[i] * contact.weights[i] * problem.is_free[vertex[i]];
      }
      // Where fixed vertices carry nearly all the weight, an exact answer would throw the others far.
      const float inertia = 1 / std::max(mobility, 0.2F);
      const float push =
          std::max(0.0F, contact.push + inertia * (contact.wanted_gap - dot(after, contact.normal)));
      const glm::vec3 slip = after - before - dot(after - before, contact.normal) * contact.normal;
      const glm::vec3 grip = limited(contact.grip - inertia * slip, problem.obstacles.friction * push);
      const glm::vec3 change = (push - contact.push) * contact.normal + (grip - contact.grip);
      contact.push = push;
      contact.grip = grip;
      for (int i = 0; i < 4; ++i)
        problem.moves[vertex[i]].to += contact.weights[i] * problem.is_free[vertex[i]] * change;
    }
    for (const std::int32_t vertex : touched_) {
      if (problem.is_free[vertex] > 0) keep_out(problem.obstacles, problem.moves[vertex]);
    }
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
