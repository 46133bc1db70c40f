#pragma once

#include "sim/contact/proxy.hpp"

namespace kinelab::sim {

// The last resort of a round: vertices that might still cross are joined into zones, and each zone moves as
// one piece, so that nothing inside it can cross (Provot, "Collision and Self-Collision Handling in Cloth
// Model Dedicated to Design Garments", 1997). It holds only working memory.
class ImpactZones {
 public:
  // Leaves every one of so many vertices on its own.
  void reset(std::size_t vertices);
  void join(const std::array<std::int32_t, 4>& pair);
  void join_all();

  // Gives the vertices of each zone one move, and appends those that are free to `moved`. False if a zone is
  // pinched between fixed things that move differently, which it cannot all follow.
  bool move(const Proxies& proxies, std::span<const float> inverse_mass, std::span<Move> moves,
            std::vector<std::int32_t>& moved);

  // As of the last move().
  bool are_together(const std::array<std::int32_t, 4>& pair) const {
    const std::int32_t zone = parent_[pair[0]];
    return !members_.empty() && zone != none && parent_[pair[1]] == zone && parent_[pair[2]] == zone &&
           parent_[pair[3]] == zone;
  }

 private:
  static constexpr std::int32_t none = -1;

  struct Zone {
    glm::vec3 momentum{0};  // kg·m, over the round
    float mass = 0;
    float headroom = 1e30F;      // how far it can sink before it meets the ground
    std::int32_t leader = none;  // the fixed vertex that it follows
  };

  std::int32_t root_of(std::int32_t vertex);

  std::vector<std::int32_t> parent_;  // for each vertex: a forest, whose roots name the zones
  std::vector<std::int32_t> members_;
  std::vector<Zone> zones_;  // at their roots
};

}  // namespace kinelab::sim
