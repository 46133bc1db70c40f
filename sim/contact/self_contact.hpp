#pragma once

#include "sim/contact/obstacles.hpp"
#include "sim/contact/pair_search.hpp"

namespace kinelab::sim {

// Changes the ends of a surface's moves so that it does not pass through itself. It follows Bridson,
// Fedkiw and Anderson, "Robust Treatment of Collisions, Contact and Friction for Cloth Animation", 2002:
//
//   1. Pairs that end nearer than the thickness are pushed apart, with friction.
//   2. Pairs that would still come too near on the way are pushed again, a few times.
//   3. What is left is gathered into zones that move as one piece, so nothing in them can cross.
//
// It holds only working memory.
class SelfContact {
 public:
  struct Problem {
    const Surface& surface;
    std::span<Move> moves;           // they start with no crossing
    std::span<const float> is_free;  // 1, or 0 for a vertex that cannot be moved; all masses are equal
    const Obstacles& obstacles;
    float duration;  // s
  };

  // False if the moves were such a tangle that the whole surface had to be moved as one zone.
  bool resolve(const Problem& problem);

  // The vertices of a zone have the same number. Any other vertex has one of its own.
  std::int32_t zone_of(std::int32_t vertex);
  bool has_zones() const { return !zoned_.empty(); }

 private:
  struct Contact {
    glm::vec4 weights;
    glm::vec3 normal;
    float wanted_gap;
    float push;      // along the normal so far
    glm::vec3 grip;  // along the surface so far
    bool is_near;    // it ends within the thickness, or is a threat
    bool is_threat;  // it comes so near on the way that it may cross
  };

  bool search(const Problem& problem);
  Contact examine(const Problem& problem, const Pair& pair) const;
  bool examine_moved(const Problem& problem);
  void select_contacts(bool only_near_threats);
  void push_apart(const Problem& problem, int passes);
  void join_zones(const Problem& problem);
  void move_zones(const Problem& problem);

  PairSearch search_;
  std::vector<Move> searched_;  // the moves that the pairs were found for, less the drift that all share
  glm::vec3 drift_{0};
  std::vector<Pair> pairs_;
  std::vector<Contact> contacts_;  // for each pair
  std::vector<std::uint32_t> selected_;
  std::vector<std::uint8_t> is_moved_, is_marked_;  // for each vertex
  std::vector<std::int32_t> touched_, zoned_, zone_parent_;
  struct Zone {
    glm::vec3 sum;
    float count, lowest;
    bool is_fixed;
  };
  std::vector<Zone> zones_;
};

}  // namespace kinelab::sim
