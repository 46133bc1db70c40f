#include "sim/contact/impact_zones.hpp"

#include <algorithm>

namespace kinelab::sim {

void ImpactZones::reset(std::size_t vertices) {
  for (const std::int32_t vertex : members_) parent_[vertex] = none;
  members_.clear();
  parent_.resize(vertices, none);
}

std::int32_t ImpactZones::root_of(std::int32_t vertex) {
  if (parent_[vertex] == none) members_.push_back(parent_[vertex] = vertex);
  while (parent_[vertex] != vertex) vertex = parent_[vertex] = parent_[parent_[vertex]];
  return vertex;
}

void ImpactZones::join(const std::array<std::int32_t, 4>& pair) {
  const std::int32_t root = root_of(pair[0]);
  for (const std::int32_t vertex : pair) parent_[root_of(vertex)] = root;
}

void ImpactZones::join_all() {
  for (std::int32_t vertex = 0; vertex < std::ssize(parent_); ++vertex) join({0, 0, 0, vertex});
}

// A free zone makes the mean of its moves, which keeps its momentum. One with fixed vertices follows the one
// that moves most.
bool ImpactZones::move(const Proxies& proxies, std::span<const float> inverse_mass, std::span<Move> moves,
                       std::vector<std::int32_t>& moved) {
  const auto shift_of = [&](std::int32_t vertex) { return moves[vertex].to - moves[vertex].from; };
  zones_.resize(moves.size());
  for (const std::int32_t vertex : members_) {
    parent_[vertex] = root_of(vertex);
    zones_[vertex] = {};
  }
  for (const std::int32_t vertex : members_) {
    Zone& zone = zones_[parent_[vertex]];
    if (inverse_mass[vertex] == 0) {
      if (zone.leader == none || glm::length(shift_of(vertex)) > glm::length(shift_of(zone.leader)))
        zone.leader = vertex;
      continue;
    }
    zone.momentum += shift_of(vertex) / inverse_mass[vertex];
    zone.mass += 1 / inverse_mass[vertex];
    const Obstacles& obstacles = proxies.of(vertex).obstacles;
    if (obstacles.ground) zone.headroom = std::min(zone.headroom, moves[vertex].from.y - obstacles.clearance);
  }

  bool is_followed = true;
  for (const std::int32_t vertex : members_) {
    const Zone& zone = zones_[parent_[vertex]];
    glm::vec3 to = moves[vertex].from;
    if (zone.leader == none) {
      const glm::vec3 mean = zone.momentum / zone.mass;
      to += glm::vec3(mean.x, std::max(mean.y, -zone.headroom), mean.z);
    } else {
      const std::optional<RigidMotion>& motion = proxies.of(zone.leader).motion;
      to = motion ? motion->carried(to) : to + shift_of(zone.leader);
    }
    if (inverse_mass[vertex] == 0) {
      is_followed = is_followed && glm::distance(to, moves[vertex].to) < 1e-4F;
      continue;
    }
    moves[vertex].to = to;
    moved.push_back(vertex);
  }
  return is_followed;
}

}  // namespace kinelab::sim
