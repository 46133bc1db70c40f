// Builds the hierarchies of SweptBlocks, and tests their boxes. The guard is Highway's.
#if defined(KINELAB_BOX_TREE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KINELAB_BOX_TREE_INL
#undef KINELAB_BOX_TREE_INL
#else
#define KINELAB_BOX_TREE_INL
#endif

#include <bit>
#include <limits>

#include "sim/contact/tree_search.hpp"
#include "sim/core/packed-inl.hpp"
#include "sim/core/parallel.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {

inline constexpr std::uint32_t width = 16;  // the children of a node
inline constexpr float endless = std::numeric_limits<float>::max();

struct Box {
  Triples low, high;
};

// The same in every lane.
HWY_INLINE Box one_box(const Boxes& boxes, std::size_t lane) {
  return {{all(boxes.low[0][lane]), all(boxes.low[1][lane]), all(boxes.low[2][lane])},
          {all(boxes.high[0][lane]), all(boxes.high[1][lane]), all(boxes.high[2][lane])}};
}

HWY_INLINE Box boxes_from(const Boxes& boxes, std::size_t lane) {
  return {load(&boxes.low[0][lane], width), load(&boxes.high[0][lane], width)};
}

HWY_INLINE Mask overlap(const Box& a, const Box& b) {
  const Triples above = minus(b.low, a.high), below = minus(b.high, a.low);
  return And(Max(Max(above.x, above.y), above.z) < all(0), Min(Min(below.x, below.y), below.z) > all(0));
}

// The box with its corners moved by those of `growth`.
HWY_INLINE Box grown(const Box& box, const Bounds& growth) {
  return {plus(box.low, all(growth.low)), plus(box.high, all(growth.high))};
}

// The lanes of `boxes` that overlap a box that is the same in every lane.
HWY_INLINE unsigned overlapping(const Box& box, const Boxes& boxes) {
  unsigned bits = 0;
  for (std::size_t lane = 0; lane < width; lane += lanes)
    bits |= bits_of(overlap(box, boxes_from(boxes, lane))) << lane;
  return bits;
}

inline void empty_lane(Boxes& boxes, std::size_t lane) {
  for (int axis = 0; axis < 3; ++axis) {
    boxes.low[axis][lane] = endless;
    boxes.high[axis][lane] = -endless;
  }
}

HWY_INLINE void enclose(const Boxes& children, Boxes& parent, std::size_t place) {
  for (int axis = 0; axis < 3; ++axis) {
    Floats low = load(children.low[axis]);
    Floats high = load(children.high[axis]);
    for (std::size_t lane = lanes; lane < width; lane += lanes) {
      low = Min(low, load(&children.low[axis][lane]));
      high = Max(high, load(&children.high[axis][lane]));
    }
    parent.low[axis][place] = GetLane(MinOfLanes(floats, low));
    parent.high[axis][place] = GetLane(MaxOfLanes(floats, high));
  }
}

template <int corners>
void size_for(std::size_t blocks, std::size_t levels, SweptBlocks<corners>& swept) {
  if (swept.levels.size() == levels && swept.levels[0].size() == blocks) return;
  Boxes empty{};
  for (std::size_t lane = 0; lane < width; ++lane) empty_lane(empty, lane);
  swept.levels.clear();
  swept.changed_lanes.clear();
  for (std::size_t nodes = blocks; swept.levels.size() < levels; nodes = (nodes + width - 1) / width) {
    swept.levels.emplace_back(nodes, empty);
    swept.changed_lanes.emplace_back(nodes);
  }
}

// Gives the lanes that have a changed vertex. With none, the boxes are left as they are.
template <int corners>
HWY_INLINE unsigned sweep_block(const BoxTrees::Sweep& sweep, const Block<corners>& block, float margin,
                                Boxes& boxes) {
  unsigned changed = sweep.is_changed.empty() ? block.used : 0;
  for (int c = 0; c < corners && !sweep.is_changed.empty(); ++c) {
    for (std::size_t lane = 0; lane < width; ++lane)
      changed |= (sweep.is_changed[block.vertex[c][lane]] != 0 ? 1U : 0U) << lane;
  }
  if (changed == 0) return 0;
  const Move* const moves = sweep.moves.data();
  for (std::size_t lane = 0; lane < width; lane += lanes) {
    Triples low = all(glm::vec3(endless));
    Triples high = all(glm::vec3(-endless));
    Floats thinning = all(1);
    for (const auto& vertices : block.vertex) {
      const auto [from, end] = gather_two([&](std::size_t i) { return &moves[vertices[lane + i]].from.x; });
      const Triples to = minus(end, all(sweep.drift));
      low = {Min(low.x, Min(from.x, to.x)), Min(low.y, Min(from.y, to.y)), Min(low.z, Min(from.z, to.z))};
      high = {Max(high.x, Max(from.x, to.x)), Max(high.y, Max(from.y, to.y)), Max(high.z, Max(from.z, to.z))};
      if (!sweep.thinning.empty())
        thinning = Min(thinning, GatherIndex(floats, sweep.thinning.data(), Load(integers, &vertices[lane])));
    }
    store(minus_times(low, thinning, all(glm::vec3(margin))), &boxes.low[0][lane], width);
    store(plus_times(high, thinning, all(glm::vec3(margin))), &boxes.high[0][lane], width);
  }
  for (std::size_t lane = std::popcount(block.used); lane < width; ++lane) empty_lane(boxes, lane);
  return changed & block.used;
}

// Brings a node's boxes up to date with those of its children.
template <int corners>
void enclose_children(SweptBlocks<corners>& swept, std::size_t level, std::size_t node) {
  const std::vector<Boxes>& children = swept.levels[level - 1];
  unsigned changed = 0;
  for (std::size_t i = node * width; i < std::min<std::size_t>(children.size(), (node + 1) * width); ++i) {
    if (swept.changed_lanes[level - 1][i] == 0) continue;
    enclose(children[i], swept.levels[level][node], i % width);
    changed |= 1U << i % width;
  }
  swept.changed_lanes[level][node] = static_cast<std::uint16_t>(changed);
}

// Each box holds a primitive's whole move, and the margin round it.
template <int corners>
void refit_tree(const BoxTrees::Sweep& sweep, const std::vector<Block<corners>>& blocks, float margin,
                SweptBlocks<corners>& swept) {
  const std::size_t levels = sweep.levels;
  size_for(blocks.size(), levels, swept);
  if (blocks.empty()) return;
  parallel_chunks(swept.levels[1].size(), 8, [&](std::size_t begin, std::size_t end) HWY_ATTR {
    for (std::size_t node = begin; node < end; ++node) {
      for (std::size_t i = node * width; i < std::min(blocks.size(), (node + 1) * width); ++i)
        swept.changed_lanes[0][i] =
            static_cast<std::uint16_t>(sweep_block(sweep, blocks[i], margin, swept.levels[0][i]));
      enclose_children(swept, 1, node);
    }
  });
  for (std::size_t level = 2; level < levels; ++level) {
    for (std::size_t node = 0; node < swept.levels[level].size(); ++node)
      enclose_children(swept, level, node);
  }
}

}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
