#pragma once

#include <atomic>

#include "sim/contact/closest.hpp"
#include "sim/contact/surface.hpp"
#include "sim/core/scratch.hpp"

namespace kinelab::sim {

// A vertex's straight move during one round of contact.
// Each end fills a four-float register.
struct Move {
  alignas(16) glm::vec3 from;
  alignas(16) glm::vec3 to;
};

struct Pair {
  std::array<std::int32_t, 4> vertex;
  PairKind kind;
};

// The bounds of 16 things, a coordinate at a time. An unused lane is inside out, and overlaps nothing.
struct alignas(64) Boxes {
  float low[3][16], high[3][16];
};

// A hierarchy of boxes over the moves of a surface's blocks of one kind.
template <int corners>
struct SweptBlocks {
  // The search does not fill these two. They are here for programs that name them.
  struct alignas(64) Paths {
    float from[corners][3][16], to[corners][3][16];
  };
  std::vector<Paths> paths;
  std::vector<unsigned> changed;

  // Level 0 has a lane for each primitive. Each level above has one for each Boxes of the level below.
  std::vector<std::vector<Boxes>> levels;
  std::vector<std::vector<std::uint16_t>> changed_lanes;  // for each Boxes, those that hold a changed vertex
};

// Finds the pairs of a moving surface that need a closer look. It holds only working memory.
//
// A pair is left out only if it shares a vertex, or if one plane parts it both before and after the move,
// and by at least `reach` after. The moves are straight, so that plane parts it all the way.
class PairSearch {
 public:
  struct Query {
    const Surface& surface;
    std::span<const Move> moves;
    // Only pairs with a changed vertex are found. The other moves must be as in the last search.
    std::span<const std::uint8_t> is_changed;
    float vertex_reach, edge_reach;
    std::size_t most_pairs;
    // A pair whose boxes overlap is also found if it would come within reach in this many more such moves.
    float foresight = 0;
  };

  struct NodePair {
    std::uint32_t first, second;
  };

  // Appends the pairs, in an order that does not depend on the threads. False if there are too many. Throws
  // InputError if a vertex has no move or no flag.
  bool find(const Query& query, std::vector<Pair>& pairs);

 private:
  struct Workspace;
  Scratch<Workspace> workspace_;
};

}  // namespace kinelab::sim
