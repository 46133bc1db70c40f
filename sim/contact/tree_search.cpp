#include "sim/contact/tree_search.hpp"

#include <algorithm>
#include <atomic>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/contact/tree_search.cpp"
#include <hwy/foreach_target.h>

#include "sim/contact/box_tree-inl.hpp"
#include "sim/contact/closest-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {
namespace {

using NodePair = PairSearch::NodePair;

// Walks two hierarchies down together. Each stage fills a list for the next with no branch on what it finds,
// because those branches could not be predicted, and the last stage then has a pair in every lane.
template <int first, int second>
class Search {
 public:
  struct Trees {
    const std::vector<Block<first>>& first_blocks;
    const SweptBlocks<first>& first_swept;
    const std::vector<Block<second>>& second_blocks;
    const SweptBlocks<second>& second_swept;
    std::int32_t first_offset, second_offset;  // from the blocks' vertices to the moves'
    TreeSearch::Query query;
  };

  Search(const Trees& trees, std::vector<Pair>& pairs)
      : trees_(trees),
        first_growth_(trees.query.growth),
        second_growth_{-first_growth_.high, -first_growth_.low},
        is_one_tree_(first == second && trees.first_offset == trees.second_offset),
        pairs_(pairs) {}

  // Lists the pairs of nodes at level 1 that lie below this pair.
  void descend(std::size_t level, NodePair nodes, std::vector<NodePair>& lowest) const {
    if (level == 1) return lowest.push_back(nodes);
    NodePair children[width * width];
    for (const NodePair child : std::span(children, list_children(level, nodes, children)))
      descend(level - 1, child, lowest);
  }

  // For a pair of nodes at level 1.
  HWY_FLATTEN void search_below(NodePair nodes) {
    NodePair blocks[width * width];
    const std::size_t block_pairs = list_children(1, nodes, blocks);
    std::uint16_t near[width * width];
    for (std::size_t i = 0; i < block_pairs; ++i)
      near[i] = static_cast<std::uint16_t>(near_children(0, blocks[i]));
    for (std::size_t i = 0; i < block_pairs; ++i) probe(blocks[i], near[i], hit_lanes_ + i * width);
    std::size_t hits = 0;
    for (std::size_t i = 0; i < block_pairs * width; i += lanes)
      hits += append(counting_from(i),
                     bits_of(RebindMask(floats, LoadU(integers, hit_lanes_ + i) != Zero(integers))),
                     hits_ + hits);
    std::size_t candidates = candidates_;
    for (const std::uint32_t hit : std::span(hits_, hits)) {
      candidates = add_candidates(blocks[hit / width], hit % width, hit_lanes_[hit], candidates);
      if (candidates >= batch) candidates = test_candidates(batch, candidates);
    }
    candidates_ = candidates;
  }

  HWY_FLATTEN void finish() {
    for (auto& vertices : vertex_) std::fill_n(vertices + candidates_, lanes, 0);
    candidates_ = test_candidates(candidates_, candidates_);
  }

 private:
  static constexpr PairKind kind = first == 1 ? PairKind::vertex_triangle : PairKind::edge_edge;
  static constexpr std::size_t batch = 512;

  // The children of the first node that are near the whole of the second. One of the two must have changed.
  HWY_INLINE unsigned near_children(std::size_t level, NodePair nodes) const {
    const unsigned wanted = trees_.second_swept.changed_lanes[level][nodes.second] != 0
                                ? ~0U
                                : trees_.first_swept.changed_lanes[level][nodes.first];
    const Box whole =
        one_box(trees_.second_swept.levels[level + 1][nodes.second / width], nodes.second % width);
    return wanted & overlapping(grown(whole, second_growth_), trees_.first_swept.levels[level][nodes.first]);
  }

  // Which children of a second node may pair with a child of a first. A tree that is searched against itself
  // gives each pair once.
  struct Partners {
    unsigned first_changed, second_changed, is_same;

    unsigned of(unsigned child) const {
      return (-(first_changed >> child & 1U) | second_changed) & ~0U << (child & is_same);
    }
  };

  HWY_INLINE Partners partners_in(std::size_t level, NodePair nodes) const {
    return {trees_.first_swept.changed_lanes[level][nodes.first],
            trees_.second_swept.changed_lanes[level][nodes.second],
            is_one_tree_ && nodes.first == nodes.second ? ~0U : 0};
  }

  HWY_INLINE std::size_t list_children(std::size_t level, NodePair nodes, NodePair* children) const {
    std::size_t count = 0;
    const Partners partners = partners_in(level, nodes);
    const Boxes& own_boxes = trees_.first_swept.levels[level][nodes.first];
    const Boxes& other_boxes = trees_.second_swept.levels[level][nodes.second];
    for (unsigned near = near_children(level, nodes); near != 0; near &= near - 1) {
      const unsigned own = std::countr_zero(near);
      const Box own_box = grown(one_box(own_boxes, own), first_growth_);
      for (unsigned hits = partners.of(own) & overlapping(own_box, other_boxes); hits != 0; hits &= hits - 1)
        children[count++] = {nodes.first * width + own, nodes.second * width + std::countr_zero(hits)};
    }
    return count;
  }

  // For each primitive of the first block, the lanes of the second that it overlaps and shares no vertex
  // with.
  HWY_INLINE void probe(NodePair blocks, unsigned near, std::int32_t* hit_lanes) const {
    const Partners partners = partners_in(0, blocks);
    const Boxes& own_boxes = trees_.first_swept.levels[0][blocks.first];
    const auto& own_vertex = trees_.first_blocks[blocks.first].vertex;
    const auto& other_vertex = trees_.second_blocks[blocks.second].vertex;
    for (std::size_t lane = 0; lane < width; lane += lanes)
      StoreU(Zero(integers), integers, hit_lanes + lane);
    for (std::size_t lane = 0; lane < width; lane += lanes) {
      const Box others =
          grown(boxes_from(trees_.second_swept.levels[0][blocks.second], lane), second_growth_);
      const Integers shift = Set(integers, trees_.second_offset - trees_.first_offset);
      const Integers a = Load(integers, &other_vertex[0][lane]) + shift,
                     b = Load(integers, &other_vertex[1][lane]) + shift,
                     c = Load(integers, &other_vertex[second - 1][lane]) + shift;
      for (unsigned left = near; left != 0; left &= left - 1) {
        const unsigned own = std::countr_zero(left);
        const Integers start = Set(integers, own_vertex[0][own]),
                       end = Set(integers, own_vertex[first - 1][own]);
        auto is_apart = And(And(start != a, start != b), end != c);
        if constexpr (first == 2) is_apart = And(is_apart, end != a);
        const unsigned hits =
            partners.of(own) &
            bits_of(And(overlap(one_box(own_boxes, own), others), RebindMask(floats, is_apart))) << lane;
        hit_lanes[own] = static_cast<std::int32_t>(hits) | (lane == 0 ? 0 : hit_lanes[own]);
      }
    }
  }

  // Gives the new number of candidates.
  HWY_INLINE std::size_t add_candidates(NodePair blocks, std::size_t own, unsigned hit, std::size_t end) {
    const auto& own_vertex = trees_.first_blocks[blocks.first].vertex;
    const auto& other_vertex = trees_.second_blocks[blocks.second].vertex;
    const Integers start = Set(integers, own_vertex[0][own] + trees_.first_offset),
                   finish = Set(integers, own_vertex[first - 1][own] + trees_.first_offset);
    const Integers shift = Set(integers, trees_.second_offset);
    for (std::size_t lane = 0; lane < width; lane += lanes) {
      const Integers a = Load(integers, &other_vertex[0][lane]) + shift,
                     b = Load(integers, &other_vertex[1][lane]) + shift,
                     c = Load(integers, &other_vertex[second - 1][lane]) + shift;
      const unsigned chosen = hit >> lane;
      StoreU(start, integers, vertex_[0] + end);
      if constexpr (first == 2) StoreU(finish, integers, vertex_[1] + end);
      if constexpr (second == 3) append(c, chosen, vertex_[3] + end);
      append(a, chosen, vertex_[first] + end);
      end += append(b, chosen, vertex_[first + 1] + end);
    }
    return end;
  }

  // The least at the corners of each candidate from `place` on.
  HWY_INLINE Floats thinning_of(std::size_t place) const {
    Floats least = all(1);
    if (trees_.query.thinning.empty()) return least;
    for (const auto& vertices : vertex_)
      least =
          Min(least, GatherIndex(floats, trees_.query.thinning.data(), LoadU(integers, vertices + place)));
    return least;
  }

  // Tests the first `count` of so many, moves the rest to the front and gives their number.
  HWY_INLINE std::size_t test_candidates(std::size_t count, std::size_t candidates) {
    const TreeSearch::Query& query = trees_.query;
    std::uint16_t kept[batch / lanes];
    for (std::size_t i = 0; i < count; i += lanes) {
      const auto vertex = [&](int corner, std::size_t lane) {
        return static_cast<std::uint32_t>(vertex_[corner][i + lane]);
      };
      const auto [before, after] = gather_pair<kind>(query.moves.data(), vertex);
      const Triples offset = nearest<kind>(after).offset;
      const Floats square = nonzero_square(offset);
      // The gaps are measured along the offset, so they are its length times too large.
      const Floats scale = square * inverse_sqrt(square) * thinning_of(i);
      const Floats gap_after = gap_along<kind>(after, offset);
      const Floats gap_before = gap_along<kind>(before, offset);
      const Floats gap_ahead = MulAdd(gap_after - gap_before, all(query.foresight), gap_after);
      const Mask ends_apart = Min(gap_after, gap_ahead) > all(query.reach) * scale;
      const Mask starts_apart = gap_before > all(query.clearance) * scale;
      kept[i / lanes] = static_cast<std::uint16_t>(
          bits_of(AndNot(And(ends_apart, starts_apart), FirstN(floats, std::min(count - i, lanes)))));
    }
    for (std::size_t run = 0; run < count; run += lanes) {
      for (unsigned bits = kept[run / lanes]; bits != 0; bits &= bits - 1) {
        const std::size_t i = run + std::countr_zero(bits);
        pairs_.push_back({{vertex_[0][i], vertex_[1][i], vertex_[2][i], vertex_[3][i]}, kind});
      }
    }
    for (auto& vertices : vertex_) std::copy(vertices + count, vertices + candidates, vertices);
    return candidates - count;
  }

  const Trees trees_;
  const Bounds first_growth_, second_growth_;  // a test grows the boxes of one tree or the other
  const bool is_one_tree_;
  std::vector<Pair>& pairs_;
  std::int32_t hit_lanes_[width * width * width];     // for each primitive of each pair of blocks
  std::int32_t hits_[width * width * width + width];  // the places in that which are not 0
  std::int32_t vertex_[4][batch + 3 * width];         // the candidates' corners
  std::size_t candidates_ = 0;
};

// Appends the pairs, and takes their number off `most_pairs`.
template <int first, int second>
bool search_trees(const typename Search<first, second>::Trees& trees, std::size_t& most_pairs,
                  std::vector<NodePair>& nodes, std::vector<std::vector<Pair>>& found,
                  std::vector<Pair>& pairs) {
  if (trees.first_blocks.empty() || trees.second_blocks.empty()) return true;
  nodes.clear();
  Search<first, second>(trees, pairs).descend(trees.first_swept.levels.size() - 2, {0, 0}, nodes);
  constexpr std::size_t chunk = 24;
  const std::size_t chunks = (nodes.size() + chunk - 1) / chunk;
  if (chunks == 0) return true;
  if (found.size() < chunks) found.resize(chunks);
  std::atomic<std::size_t> total = 0;
  parallel_chunks(nodes.size(), chunk, [&](std::size_t begin, std::size_t end) HWY_ATTR {
    std::vector<Pair>& own = found[begin / chunk];
    own.clear();
    Search<first, second> search(trees, own);
    for (std::size_t i = begin; i < end && total + own.size() <= most_pairs; ++i)
      search.search_below(nodes[i]);
    search.finish();
    total += own.size();
  });
  if (total > most_pairs) return false;
  most_pairs -= total;
  for (const std::vector<Pair>& own : std::span(found).first(chunks))
    pairs.insert(pairs.end(), own.begin(), own.end());
  return true;
}

bool find_pairs(PairKind kind, const BoxTrees& a, const BoxTrees& b, const TreeSearch::Query& query,
                std::size_t& most_pairs, std::vector<NodePair>& nodes, std::vector<std::vector<Pair>>& found,
                std::vector<Pair>& pairs) {
  if (kind == PairKind::edge_edge) {
    return search_trees<2, 2>({a.surface->edges, a.edges, b.surface->edges, b.edges, a.first, b.first, query},
                              most_pairs, nodes, found, pairs);
  }
  return search_trees<1, 3>(
      {a.surface->vertices, a.vertices, b.surface->triangles, b.triangles, a.first, b.first, query},
      most_pairs, nodes, found, pairs);
}

void refit_trees(BoxTrees& trees, const BoxTrees::Sweep& sweep) {
  refit_tree(sweep, trees.surface->vertices, sweep.vertex_margin, trees.vertices);
  refit_tree(sweep, trees.surface->edges, sweep.edge_margin, trees.edges);
  refit_tree(sweep, trees.surface->triangles, sweep.vertex_margin, trees.triangles);
}

}  // namespace
}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinelab::sim {

HWY_EXPORT(find_pairs);
HWY_EXPORT(refit_trees);

glm::vec3 mean_move(std::span<const Move> moves) {
  constexpr std::size_t stride = 7;
  glm::vec3 sum(0);
  for (std::size_t i = 0; i < moves.size(); i += stride) sum += moves[i].to - moves[i].from;
  return sum / std::ceil(static_cast<float>(moves.size()) / stride);
}

std::size_t BoxTrees::levels_for(const Surface& surface) {
  const std::size_t blocks =
      std::max({surface.vertices.size(), surface.edges.size(), surface.triangles.size()});
  std::size_t levels = 3;  // the blocks, the root, and a level above it that holds its box
  for (std::size_t room = Block<1>::size; room < blocks; room *= Block<1>::size) ++levels;
  return levels;
}

void BoxTrees::refit(const Sweep& sweep) { HWY_DYNAMIC_DISPATCH(refit_trees)(*this, sweep); }

void BoxTrees::mark_unchanged() {
  if (!is_changed()) return;
  for (auto* levels : {&vertices.changed_lanes, &edges.changed_lanes, &triangles.changed_lanes}) {
    for (std::vector<std::uint16_t>& level : *levels) std::ranges::fill(level, 0);
  }
}

Bounds BoxTrees::bounds() const {
  const Boxes& root = vertices.levels.back()[0];
  return {{root.low[0][0], root.low[1][0], root.low[2][0]},
          {root.high[0][0], root.high[1][0], root.high[2][0]}};
}

bool TreeSearch::find(PairKind kind, const BoxTrees& first, const BoxTrees& second, const Query& query,
                      std::size_t& most_pairs, std::vector<Pair>& pairs) {
  return HWY_DYNAMIC_DISPATCH(find_pairs)(kind, first, second, query, most_pairs, nodes_, found_, pairs);
}

}  // namespace kinelab::sim
#endif
