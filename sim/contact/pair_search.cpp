#include "sim/contact/pair_search.hpp"

#include <bit>
#include <limits>

#include "sim/core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/contact/pair_search.cpp"
#include <hwy/foreach_target.h>

#include "sim/core/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {
namespace {

constexpr std::size_t width = 16;
constexpr unsigned vector_bits = (1U << lanes) - 1;
constexpr float endless = std::numeric_limits<float>::max();

struct Box {
  Triples low, high;  // the same in every lane
};

HWY_INLINE Triples lane_of(const float (&values)[3][width], std::size_t lane) {
  return {all(values[0][lane]), all(values[1][lane]), all(values[2][lane])};
}

HWY_INLINE Box box_at(const Boxes& boxes, std::size_t lane) {
  return {lane_of(boxes.low, lane), lane_of(boxes.high, lane)};
}

HWY_INLINE Mask overlaps(const Box& box, const Boxes& boxes, std::size_t lane) {
  const Triples above = minus(load(&boxes.low[0][lane], width), box.high);
  const Triples below = minus(box.low, load(&boxes.high[0][lane], width));
  return Max(Max(Max(above.x, below.x), Max(above.y, below.y)), Max(above.z, below.z)) < all(0);
}

HWY_INLINE unsigned overlapping(const Box& box, const Boxes& boxes) {
  unsigned bits = 0;
  for (std::size_t lane = 0; lane < width; lane += lanes) bits |= bits_of(overlaps(box, boxes, lane)) << lane;
  return bits;
}

void empty_lane(Boxes& boxes, std::size_t lane) {
  for (int axis = 0; axis < 3; ++axis) {
    boxes.low[axis][lane] = endless;
    boxes.high[axis][lane] = -endless;
  }
}

void enclose(const Boxes& children, Boxes& parent, std::size_t place) {
  for (int axis = 0; axis < 3; ++axis) {
    Floats low = all(endless);
    Floats high = all(-endless);
    for (std::size_t lane = 0; lane < width; lane += lanes) {
      low = Min(low, load(&children.low[axis][lane]));
      high = Max(high, load(&children.high[axis][lane]));
    }
    parent.low[axis][place] = GetLane(MinOfLanes(floats, low));
    parent.high[axis][place] = GetLane(MaxOfLanes(floats, high));
  }
}

template <int corners>
void size_for(const std::vector<Block<corners>>& blocks, SweptBlocks<corners>& swept) {
  if (swept.paths.size() == blocks.size()) return;
  swept.paths.resize(blocks.size());
  swept.changed.resize(blocks.size());
  Boxes empty{};
  for (std::size_t lane = 0; lane < width; ++lane) empty_lane(empty, lane);
  swept.levels.assign(1, std::vector(blocks.size(), empty));
  do {
    swept.levels.emplace_back((swept.levels.back().size() + width - 1) / width, empty);
  } while (swept.levels.back().size() > 1);
}

template <int corners>
void sweep_block(const PairSearch::Query& query, const Block<corners>& block, float margin,
                 SweptBlocks<corners>& swept, std::size_t index) {
  unsigned changed = 0;
  for (int c = 0; c < corners; ++c) {
    for (std::size_t lane = 0; lane < width; ++lane)
      changed |= query.is_changed[block.vertex[c][lane]] << lane;
  }
  swept.changed[index] = changed & block.used;
  if (changed == 0) return;

  auto& paths = swept.paths[index];
  for (int c = 0; c < corners; ++c) {
    for (std::size_t lane = 0; lane < width; ++lane) {
      const Move move = query.moves[block.vertex[c][lane]];
      paths.from[c][0][lane] = move.from.x, paths.from[c][1][lane] = move.from.y,
      paths.from[c][2][lane] = move.from.z;
      paths.to[c][0][lane] = move.to.x, paths.to[c][1][lane] = move.to.y, paths.to[c][2][lane] = move.to.z;
    }
  }
  Boxes& boxes = swept.levels[0][index];
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t lane = 0; lane < width; lane += lanes) {
      Floats low = all(endless);
      Floats high = all(-endless);
      for (int c = 0; c < corners; ++c) {
        const Floats from = load(&paths.from[c][axis][lane]);
        const Floats to = load(&paths.to[c][axis][lane]);
        low = Min(low, Min(from, to));
        high = Max(high, Max(from, to));
      }
      store(low - all(margin), &boxes.low[axis][lane]);
      store(high + all(margin), &boxes.high[axis][lane]);
    }
  }
  for (std::size_t lane = std::popcount(block.used); lane < width; ++lane) empty_lane(boxes, lane);
  enclose(boxes, swept.levels[1][index / width], index % width);
}

template <int corners>
void sweep(const PairSearch::Query& query, const std::vector<Block<corners>>& blocks, float reach,
           SweptBlocks<corners>& swept) {
  size_for(blocks, swept);
  parallel_chunks(blocks.size(), 8 * width, [&](std::size_t begin, std::size_t end) HWY_ATTR {
    for (std::size_t i = begin; i < end; ++i) sweep_block(query, blocks[i], reach / 2, swept, i);
  });
  for (std::size_t level = 2; level < swept.levels.size(); ++level) {
    const std::vector<Boxes>& below = swept.levels[level - 1];
    for (std::size_t i = 0; i < below.size(); ++i)
      enclose(below[i], swept.levels[level][i / width], i % width);
  }
}

HWY_INLINE Floats share(Floats part, Floats whole) {
  return clamp(part * ApproximateReciprocal(whole + all(1e-30F)), 0, 1);
}

// Roughly the shortest line to the first part from the second; closest.cpp has the exact one. Any direction
// is safe here, because the gaps along it are then measured.
HWY_INLINE Triples offset_between(const std::array<Triples, 2>& a, const std::array<Triples, 2>& b) {
  const Triples u = minus(a[1], a[0]);
  const Triples v = minus(b[1], b[0]);
  const Triples p = minus(b[0], a[0]);
  const Floats uu = dot(u, u), uv = dot(u, v), vv = dot(v, v), pu = dot(p, u), pv = dot(p, v);
  const Floats on_lines = share(MulSub(pu, vv, pv * uv), MulSub(uu, vv, uv * uv));
  const Floats t = share(MulSub(on_lines, uv, pv), vv);
  const Floats s = share(MulAdd(t, uv, pu), uu);
  return minus(times(s, u), plus_times(p, t, v));
}

HWY_INLINE Triples offset_between(const std::array<Triples, 1>& a, const std::array<Triples, 3>& b) {
  const Triples normal = cross(minus(b[1], b[0]), minus(b[2], b[0]));
  Triples offset =
      times(dot(minus(a[0], b[0]), normal) * ApproximateReciprocal(nonzero_square(normal)), normal);
  Floats nearest = all(endless);
  for (int i = 0; i < 3; ++i) {
    const Triples edge = minus(b[(i + 1) % 3], b[i]);
    const Triples p = minus(a[0], b[i]);
    const Triples from_edge = plus_times(p, Neg(share(dot(p, edge), dot(edge, edge))), edge);
    const Floats square = dot(from_edge, from_edge);
    const Mask is_nearer = And(dot(cross(edge, p), normal) <= all(0), square < nearest);
    offset = select(is_nearer, from_edge, offset);
    nearest = IfThenElse(is_nearer, square, nearest);
  }
  return offset;
}

template <std::size_t first, std::size_t second>
HWY_INLINE Floats gap_along(const std::array<Triples, first>& a, const std::array<Triples, second>& b,
                            const Triples& direction) {
  Floats lowest = dot(a[0], direction);
  if constexpr (first == 2) lowest = Min(lowest, dot(a[1], direction));
  Floats highest = Max(dot(b[0], direction), dot(b[1], direction));
  if constexpr (second == 3) highest = Max(highest, dot(b[2], direction));
  return lowest - highest;
}

// Tests the blocks of one kind against those of another: each primitive against a vector of others.
template <int first, int second>
struct Search {
  const std::vector<Block<first>>& first_blocks;
  const SweptBlocks<first>& first_swept;
  const std::vector<Block<second>>& second_blocks;
  const SweptBlocks<second>& second_swept;
  float reach;
  std::vector<Pair>& pairs;

  void block_against_all(std::size_t a) const {
    descend(a, box_at(first_swept.levels[1][a / width], a % width), second_swept.levels.size() - 1, 0);
  }

  void descend(std::size_t a, const Box& box, std::size_t level, std::size_t node) const {
    for (unsigned hits = overlapping(box, second_swept.levels[level][node]); hits != 0; hits &= hits - 1) {
      const std::size_t child = node * width + std::countr_zero(hits);
      if (first == second && child < a >> (4 * (level - 1))) continue;  // those blocks will test this one
      if (level > 1) {
        descend(a, box, level - 1, child);
      } else if ((first_swept.changed[a] | second_swept.changed[child]) != 0) {
        block_against_block(a, child);
      }
    }
  }

  void block_against_block(std::size_t a, std::size_t b) const {
    const Boxes& own_boxes = first_swept.levels[0][a];
    const Box other = box_at(second_swept.levels[1][b / width], b % width);
    for (unsigned near = overlapping(other, own_boxes); near != 0; near &= near - 1) {
      const int own = std::countr_zero(near);
      unsigned wanted = (first_swept.changed[a] >> own & 1) != 0 ? ~0U : second_swept.changed[b];
      if (first == second && a == b) wanted &= ~1U << own;
      wanted &= overlapping(box_at(own_boxes, own), second_swept.levels[0][b]);
      for (std::size_t lane = 0; lane < width; lane += lanes) {
        unsigned left = wanted >> lane & vector_bits;
        if (left != 0) left &= ~sharing_a_vertex(a, own, b, lane);
        if (left != 0) left &= ~parted(a, own, b, lane);
        for (; left != 0; left &= left - 1) add_pair(a, own, b, lane + std::countr_zero(left));
      }
    }
  }

  HWY_INLINE unsigned sharing_a_vertex(std::size_t a, int own, std::size_t b, std::size_t lane) const {
    auto shares = FirstN(integers, 0);
    for (const auto& own_vertex : first_blocks[a].vertex) {
      for (const auto& vertices : second_blocks[b].vertex) {
        shares = Or(shares, Set(integers, own_vertex[own]) == Load(integers, &vertices[lane]));
      }
    }
    return bits_of(RebindMask(floats, shares));
  }

  HWY_INLINE unsigned parted(std::size_t a, int own, std::size_t b, std::size_t lane) const {
    const auto own_corners = [&](const float(&corners)[first][3][width]) HWY_ATTR {
      if constexpr (first == 1) return std::array{lane_of(corners[0], own)};
      if constexpr (first == 2) return std::array{lane_of(corners[0], own), lane_of(corners[1], own)};
    };
    const auto other_corners = [&](const float(&corners)[second][3][width]) HWY_ATTR {
      const auto corner = [&](int c) HWY_ATTR { return load(&corners[c][0][lane], width); };
      if constexpr (second == 2) return std::array{corner(0), corner(1)};
      if constexpr (second == 3) return std::array{corner(0), corner(1), corner(2)};
    };
    const auto own_after = own_corners(first_swept.paths[a].to);
    const auto other_after = other_corners(second_swept.paths[b].to);
    const Triples offset = offset_between(own_after, other_after);
    const Floats square = nonzero_square(offset);
    const Floats scaled_reach = all(reach) * square * ApproximateReciprocalSqrt(square);
    const Floats gap_after = gap_along(own_after, other_after, offset);
    const Floats gap_before =
        gap_along(own_corners(first_swept.paths[a].from), other_corners(second_swept.paths[b].from), offset);
    return bits_of(And(gap_after > scaled_reach, gap_before > all(0.1F) * scaled_reach));
  }

  void add_pair(std::size_t a, int own, std::size_t b, std::size_t lane) const {
    Pair& pair = pairs.emplace_back();
    pair.kind = first == 1 ? PairKind::vertex_triangle : PairKind::edge_edge;
    for (int c = 0; c < first; ++c) pair.vertex[c] = first_blocks[a].vertex[c][own];
    for (int c = 0; c < second; ++c) pair.vertex[first + c] = second_blocks[b].vertex[c][lane];
  }
};

bool find_pairs(const PairSearch::Query& query, SweptBlocks<1>& vertices, SweptBlocks<2>& edges,
                SweptBlocks<3>& triangles, std::vector<std::vector<Pair>>& found) {
  const Surface& surface = query.surface;
  sweep(query, surface.vertices, query.vertex_reach, vertices);
  sweep(query, surface.edges, query.edge_reach, edges);
  sweep(query, surface.triangles, query.vertex_reach, triangles);

  constexpr std::size_t chunk = 32;
  const std::size_t blocks = surface.vertices.size() + surface.edges.size();
  found.resize((blocks + chunk - 1) / chunk);
  std::atomic<std::size_t> total = 0;
  parallel_chunks(blocks, chunk, [&](std::size_t begin, std::size_t end) HWY_ATTR {
    std::vector<Pair>& pairs = found[begin / chunk];
    pairs.clear();
    const Search<1, 3> vertex_search{surface.vertices, vertices,           surface.triangles,
                                     triangles,        query.vertex_reach, pairs};
    const Search<2, 2> edge_search{surface.edges, edges, surface.edges, edges, query.edge_reach, pairs};
    for (std::size_t i = begin; i < end && total + pairs.size() <= query.most_pairs; ++i) {
      if (i < surface.vertices.size()) {
        vertex_search.block_against_all(i);
      } else {
        edge_search.block_against_all(i - surface.vertices.size());
      }
    }
    total += pairs.size();
  });
  return total <= query.most_pairs;
}

}  // namespace
}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinelab::sim {

HWY_EXPORT(find_pairs);

bool PairSearch::find(const Query& query, std::vector<Pair>& pairs) {
  if (!HWY_DYNAMIC_DISPATCH(find_pairs)(query, vertices_, edges_, triangles_, found_)) return false;
  for (const std::vector<Pair>& chunk : found_) pairs.insert(pairs.end(), chunk.begin(), chunk.end());
  return true;
}

}  // namespace kinelab::sim
#endif
