#include "sim/contact/touch_batches.hpp"

#include <algorithm>
#include <bit>

#include "sim/core/batcher.hpp"
#include "sim/core/denormals.hpp"
#include "sim/core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/contact/touch_batches.cpp"
#include <hwy/foreach_target.h>

#include "sim/contact/obstacles-inl.hpp"
#include "sim/core/packed-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {
namespace {

using Batch = TouchBatches::Batch;
using Group = TouchBatches::Group;
using Pushed = TouchBatches::Pushed;

HWY_INLINE Triples positions_of(const PackedParticle* particles, const std::uint32_t* vertices) {
  return gather([&](std::size_t i) { return &particles[vertices[i]].position.x; });
}

struct Corner {
  Motion motion;
  Floats weight, mobility;  // the mobility is the weight, or 0 if it is fixed
};

HWY_INLINE Corner corner_of(const Batch& batch, int c, std::size_t lane, const PackedParticle* particles) {
  const Floats weight = load(&batch.weight[c][lane]);
  return {gather_motion([&](std::size_t i) -> auto& { return particles[batch.vertex[c][lane + i]]; }), weight,
          IfThenElseZero(mask_of(&batch.free_lanes[c], lane), weight)};
}

// The weights sum to 0, so differences can be weighed, and no digits are lost far from the origin.
HWY_INLINE Triples weighed(Triples Motion::*part, const Corner& a, const Corner& b, const Corner& c,
                           const Corner& d) {
  const auto from_first = [&](const Corner& corner)
                              HWY_ATTR { return minus(corner.motion.*part, a.motion.*part); };
  return plus_times(plus_times(times(b.weight, from_first(b)), c.weight, from_first(c)), d.weight,
                    from_first(d));
}

// `outward` along the normal, and up to `most` against the sliding.
HWY_INLINE Triples with_friction(const Triples& normal, Floats outward, const Triples& sliding, Floats most) {
  return minus_times(times(outward, normal), Min(all(1), most * rough_inverse_sqrt(nonzero_square(sliding))),
                     sliding);
}

HWY_INLINE void push_batch(Batch& batch, std::size_t lane, PackedParticle* particles, float friction,
                           float duration) {
  constexpr float parting_speed = 1;  // m/s
  const Corner a = corner_of(batch, 0, lane, particles), b = corner_of(batch, 1, lane, particles);
  const Corner c = corner_of(batch, 2, lane, particles), d = corner_of(batch, 3, lane, particles);
  const Triples normal = load(&batch.normal[0][lane], max_lanes);
  const Triples line = weighed(&Motion::position, a, b, c, d);
  const Floats gap = dot(line, normal);
  const Floats allowed = Max(load(&batch.last_gap[lane]), all(0)) + all(parting_speed * duration);
  const Floats depth = Max(Min(load(&batch.rest_gap[lane]), allowed) - gap, all(0));
  const Triples moved = minus(line, load(&batch.last_line[0][lane], max_lanes));
  const Triples push =
      with_friction(normal, depth, minus_times(moved, dot(moved, normal), normal), all(friction) * depth);
  store(gap, &batch.last_gap[lane]);
  store(plus(line, push), &batch.last_line[0][lane], max_lanes);

  const Mask is_pushed = depth > all(0);
  const Triples relative = weighed(&Motion::velocity, a, b, c, d);
  const Floats closing = Neg(dot(relative, normal));
  const Triples kick = with_friction(normal, closing, plus_times(relative, closing, normal),
                                     all(friction) * Max(closing, depth * all(1 / duration)));
  const Floats mobility = MulAdd(a.mobility, a.weight, b.mobility * b.weight) +
                          MulAdd(c.mobility, c.weight, d.mobility * d.weight);
  const Floats inverse_mobility = IfThenElseZero(is_pushed, all(1) / Max(mobility, all(0.2F)));
  const auto apply = [&](const Corner& corner, int index) HWY_ATTR {
    const Floats share = corner.mobility * inverse_mobility;
    const Motion result{plus_times(corner.motion.position, share, push),
                        plus_times(corner.motion.velocity, share, kick)};
    const std::uint32_t* const vertices = &batch.vertex[index][lane];
    const unsigned free_lanes = batch.free_lanes[index];
    if (free_lanes == 0xFFFF)
      return scatter_motion(
          result, [&](std::size_t i) -> auto& { return particles[vertices[i]]; });
    PackedParticle spare;  // other threads read the fixed vertices
    scatter_motion(
        result, [&](std::size_t i) -> auto& {
          return (free_lanes >> (lane + i) & 1U) != 0 ? particles[vertices[i]] : spare;
        });
  };
  apply(a, 0);
  apply(b, 1);
  apply(c, 2);
  apply(d, 3);
}

// As the keep_out() of touch.hpp does.
HWY_INLINE void keep_out(Pushed& pushed, std::size_t lane, PackedParticle* particles,
                         const Obstacles& obstacles) {
  const std::uint32_t* const vertices = &pushed.vertex[lane];
  Triples position = positions_of(particles, vertices);
  const auto push_out = [&](const Clearance& clearance) HWY_ATTR {
    if (AllTrue(floats, clearance.gap >= all(0))) return;
    const Floats depth = Max(Neg(clearance.gap), all(0));
    const Triples moved = minus(position, load(&pushed.last_position[0][lane], max_lanes));
    const Triples sliding = minus_times(moved, dot(moved, clearance.normal), clearance.normal);
    position =
        plus(position, with_friction(clearance.normal, depth, sliding, all(obstacles.friction) * depth));
    scatter(position, [&](std::size_t i) { return &particles[vertices[i]].position.x; });
  };
  if (obstacles.solid) push_out(clearance_of(*obstacles.solid, position));
  if (obstacles.ground) push_out({position.y, all(glm::vec3(0, 1, 0))});
  store(position, &pushed.last_position[0][lane], max_lanes);
}

HWY_FLATTEN void push_group(Group& group, PackedParticle* particles, const Obstacles& obstacles,
                            float duration) {
  for (Batch& batch : group.batches) {
    for (std::size_t lane = 0; lane < batch.size; lane += lanes)
      push_batch(batch, lane, particles, obstacles.friction, duration);
  }
  if (!obstacles.ground && !obstacles.solid) return;
  for (Pushed& pushed : group.pushed) {
    for (std::size_t lane = 0; lane < max_lanes; lane += lanes) keep_out(pushed, lane, particles, obstacles);
  }
}

HWY_FLATTEN void note_start(Group& group, const PackedParticle* particles) {
  for (std::size_t lane = 0; lane < max_lanes; lane += lanes) {
    for (Batch& batch : group.batches) {
      const Triples line = weighed(&Motion::position, corner_of(batch, 0, lane, particles),
                                   corner_of(batch, 1, lane, particles), corner_of(batch, 2, lane, particles),
                                   corner_of(batch, 3, lane, particles));
      store(line, &batch.last_line[0][lane], max_lanes);
      store(dot(line, load(&batch.normal[0][lane], max_lanes)), &batch.last_gap[lane]);
    }
    for (Pushed& pushed : group.pushed)
      store(positions_of(particles, &pushed.vertex[lane]), &pushed.last_position[0][lane], max_lanes);
  }
}

}  // namespace
}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinelab::sim {

HWY_EXPORT(push_group);
HWY_EXPORT(note_start);

void TouchBatches::start(std::span<const Touch> touches, std::span<const float> is_free,
                         const PackedParticles& particles) {
  constexpr std::size_t least_to_share = 600;
  constexpr std::size_t least_touches = 6000;  // in each of more than two ranges, or too many would straddle
  const std::size_t wanted =
      touches.size() < least_to_share
          ? 1
          : std::clamp<std::size_t>(std::bit_floor(touches.size() / least_touches), 2, most_ranges);
  // Equal ranges roughly match the springs' slabs, so a particle tends to stay in one core's cache.
  const auto size = static_cast<std::uint32_t>((is_free.size() + wanted - 1) / wanted);
  range_count_ = (is_free.size() + size - 1) / size;
  for (Group& range : ranges_) range.touches.clear();
  straddling_.touches.clear();
  for (std::uint32_t i = 0; i < touches.size(); ++i) {
    std::uint32_t low = ~0U, high = 0;
    for (const std::uint32_t vertex : touches[i].vertex) {
      if (is_free[vertex] == 0) continue;
      low = std::min(low, vertex);
      high = std::max(high, vertex);
    }
    const std::uint32_t range = high / size;
    (low >= range * size ? ranges_[range] : straddling_).touches.push_back(i);
  }

  marks_.resize(is_free.size());
  is_pushed_.assign(is_free.size(), 0);
  sort_into_batches(touches, is_free, straddling_);
  HWY_DYNAMIC_DISPATCH(note_start)(straddling_, particles.data());
  parallel_chunks(is_free.size(), size, [&](std::size_t begin, std::size_t end) {
    Group& range = ranges_[begin / size];
    sort_into_batches(touches, is_free, range);
    range.pushed.clear();
    std::size_t count = 0;
    for (auto vertex = static_cast<std::uint32_t>(begin); vertex < end; ++vertex) {
      if (!is_pushed_[vertex]) continue;
      if (count % max_lanes == 0) std::ranges::fill(range.pushed.emplace_back().vertex, vertex);
      range.pushed.back().vertex[count++ % max_lanes] = vertex;
    }
    HWY_DYNAMIC_DISPATCH(note_start)(range, particles.data());
  });
}

void TouchBatches::sort_into_batches(std::span<const Touch> touches, std::span<const float> is_free,
                                     Group& group) {
  const auto free_vertices = [&](std::uint32_t touch, const auto& visit) {
    for (const std::int32_t vertex : touches[touch].vertex) {
      if (is_free[vertex] != 0) visit(vertex);
    }
  };
  const auto add_batch = [&](std::span<const std::uint32_t> members) {
    Batch& batch = group.batches.emplace_back();
    batch.size = static_cast<std::uint16_t>(members.size());
    for (auto& vertices : batch.vertex) std::ranges::fill(vertices, touches[members[0]].vertex[0]);
    for (std::size_t lane = 0; lane < members.size(); ++lane) {
      const Touch& touch = touches[members[lane]];
      for (int c = 0; c < 4; ++c) {
        batch.vertex[c][lane] = touch.vertex[c];
        batch.weight[c][lane] = touch.weights[c];
        if (is_free[touch.vertex[c]] == 0) continue;
        batch.free_lanes[c] |= 1U << lane;
        is_pushed_[touch.vertex[c]] = 1;
      }
      for (int axis = 0; axis < 3; ++axis) batch.normal[axis][lane] = touch.normal[axis];
      batch.rest_gap[lane] = touch.rest_gap;
    }
  };
  group.batches.clear();
  Batcher batcher(marks_, free_vertices, add_batch);
  for (const std::uint32_t touch : group.touches) batcher.add(touch);
  batcher.finish();
}

void TouchBatches::hold_apart(PackedParticles& particles, const Obstacles& obstacles, float duration) {
  const auto push = [&](Group& group) {
    HWY_DYNAMIC_DISPATCH(push_group)(group, particles.data(), obstacles, duration);
  };
  const FlushDenormals flush;
  push(straddling_);
  parallel_chunks(range_count_, 1, [&](std::size_t range, std::size_t /*end*/) { push(ranges_[range]); });
}

}  // namespace kinelab::sim
#endif
