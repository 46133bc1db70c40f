#pragma once

#include "sim/contact/touch.hpp"

namespace kinelab::sim {

struct Screened;

// Changes the ends of a surface's moves so that it does not pass through itself. It follows Bridson,
// Fedkiw and Anderson, "Robust Treatment of Collisions, Contact and Friction for Cloth Animation", 2002:
//
//   1. Pairs that would come too near on the way are pushed apart, a few times.
//   2. What is left is gathered into zones that move as one piece, so nothing in them can cross.
//   3. Pairs that end within the thickness, or soon will, are handed back. The caller holds them apart at
//      short intervals until the next search, so that layers at rest never reach the first two stages.
//
// It holds only working memory.
class SelfContact {
 public:
  struct Problem : Moving {
    const Surface& surface;  // whose moves start with no crossing
  };

  // False if the moves were such a tangle that the whole surface had to be moved as one zone.
  bool resolve(const Problem& problem, std::vector<Touch>& touches);

 private:
  enum class Verdict : std::uint8_t {
    outdated,  // a later search has looked at one of its vertices again
    apart,
    touch,  // it ends within the thickness, or soon will
    threat  // it comes so near on the way that it may cross
  };
  struct Zone {
    glm::vec3 sum;
    float count, lowest;
    bool is_fixed;
  };

  bool search_all(const Problem& problem);
  bool search_strays(const Problem& problem);
  bool search_marked(const Problem& problem);
  bool is_exempt(const Problem& problem, const Pair& pair) const;
  Verdict examine(const Problem& problem, const Pair& pair, const Screened& screened, Touch& touch) const;
  bool examine_moved(const Problem& problem);
  void push_threats_apart(const Problem& problem, std::vector<Touch>& touches);
  std::int32_t zone_of(std::int32_t vertex);
  void join_zones(const Problem& problem);
  void move_zones(const Problem& problem);

  PairSearch search_;
  std::vector<Move> searched_;  // the moves that the pairs were found for, less the drift that all share
  glm::vec3 drift_{0};
  std::vector<Pair> pairs_;
  std::vector<Verdict> verdicts_;                   // for each pair
  std::vector<Touch> touches_;                      // for each pair that is a touch or a threat
  std::vector<std::uint8_t> is_moved_, is_marked_;  // for each vertex
  std::vector<std::int32_t> pushed_, zoned_, zone_parent_;
  std::vector<Zone> zones_;
};

}  // namespace kinelab::sim
