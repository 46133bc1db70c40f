#pragma once

#include "sim/contact/pair_search.hpp"

namespace kinelab::sim {

struct Bounds {
  glm::vec3 low{0}, high{0};
};

// Of a sample of them, which tells it well enough.
glm::vec3 mean_move(std::span<const Move> moves);

// Three hierarchies of boxes, over the moves of one surface's vertices, edges and triangles.
struct BoxTrees {
  // The spans have an item for each of the surface's vertices.
  struct Sweep {
    std::span<const Move> moves;
    std::span<const std::uint8_t> is_changed;  // since the last sweep; empty if all have
    std::span<const float> thinning;           // of the margins; empty for none
    float vertex_margin, edge_margin;          // m, round each box
    // This is taken off every move. A motion that all share brings no pair nearer, and would only lengthen
    // the boxes.
    glm::vec3 drift{0};
    std::size_t levels;  // trees that are searched together must have the same
  };

  static std::size_t levels_for(const Surface& surface);

  void refit(const Sweep& sweep);
  void mark_unchanged();
  // These two are for a surface that has vertices, and has been refitted.
  bool is_changed() const { return vertices.changed_lanes.back()[0] != 0; }
  Bounds bounds() const;

  const Surface* surface = nullptr;
  std::int32_t first = 0;  // what the pairs call the surface's vertex 0
  SweptBlocks<1> vertices;
  SweptBlocks<2> edges;
  SweptBlocks<3> triangles;
};

// Finds the pairs of two moving surfaces, or of one with itself, that need a closer look. It holds only
// working memory.
//
// A pair is left out only if it shares a vertex, has no changed vertex, or is parted by one plane both before
// and after the move. The moves are straight, so that plane parts it all the way.
class TreeSearch {
 public:
  struct Query {
    std::span<const Move> moves;
    float clearance, reach;  // m; by how much the plane must part a pair before the move, and after it
    // A pair whose boxes overlap is also found if it would come within reach in this many more such moves.
    float foresight;
    Bounds growth;                    // is added to the corners of the first surface's boxes
    std::span<const float> thinning;  // of those two distances, for each vertex; empty for none
  };

  // Appends the pairs, in an order that does not depend on the threads, and takes their number off
  // `most_pairs`. False if there are more than that. Vertices come from the first surface, and triangles from
  // the second.
  bool find(PairKind kind, const BoxTrees& first, const BoxTrees& second, const Query& query,
            std::size_t& most_pairs, std::vector<Pair>& pairs);

 private:
  std::vector<PairSearch::NodePair> nodes_;  // at level 1, whose boxes overlap
  std::vector<std::vector<Pair>> found_;     // by each chunk of them
};

}  // namespace kinelab::sim
