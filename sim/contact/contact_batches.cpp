#include "sim/contact/contact_batches.hpp"

#include <algorithm>
#include <bit>

#include "sim/contact/push_apart.hpp"
#include "sim/core/batcher.hpp"
#include "sim/core/denormals.hpp"
#include "sim/core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/contact/contact_batches.cpp"
#include <hwy/foreach_target.h>

#include "sim/core/packed-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {
namespace {

using Batch = ContactBatches::Batch;
using Group = ContactBatches::Group;
using Pushed = ContactBatches::Pushed;

HWY_INLINE Triples positions_of(const PackedParticle* particles, const std::uint32_t* vertices) {
  return gather([&](std::size_t i) { return &particles[vertices[i]].position.x; });
}

struct Corner {
  Motion motion;
  Floats weight;
};

HWY_INLINE Corner corner_of(const Batch& batch, int c, std::size_t lane, const PackedParticle* particles) {
  return {gather_motion([&](std::size_t i) -> auto& { return particles[batch.vertex[c][lane + i]]; }),
          load(&batch.weight[c][lane])};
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

// A collider's vertices stay where the round found them. Its motion comes in as the velocity of its surface,
// which has carried the contact along for `elapsed` seconds.
template <bool on_collider>
HWY_INLINE void push_batch(Batch& batch, std::size_t lane, PackedParticle* particles, float duration,
                           float elapsed) {
  const Corner a = corner_of(batch, 0, lane, particles), b = corner_of(batch, 1, lane, particles);
  const Corner c = corner_of(batch, 2, lane, particles), d = corner_of(batch, 3, lane, particles);
  const Triples normal = load(&batch.normal[0][lane], max_lanes);
  const Floats friction = load(&batch.friction[lane]);
  Triples line = weighed(&Motion::position, a, b, c, d);
  Triples relative = weighed(&Motion::velocity, a, b, c, d);
  if constexpr (on_collider) {
    const Triples carried = load(&batch.surface_velocity[0][lane], max_lanes);
    line = plus_times(line, all(elapsed), carried);
    relative = plus(relative, carried);
  }
  const Floats gap = dot(line, normal);
  const Floats allowed = Max(load(&batch.last_gap[lane]), all(0)) + all(tolerances.parting_speed * duration);
  const Floats depth = Max(Min(load(&batch.rest_gap[lane]), allowed) - gap, all(0));
  const Triples moved = minus(line, load(&batch.last_line[0][lane], max_lanes));
  // Friction comes from what pressed the two together since the last push, and not from undoing an old
  // overlap.
  const Floats opened = dot(moved, normal);
  const Floats grip = friction * Min(depth, Max(Neg(opened), all(0)));
  const Triples push = with_friction(normal, depth, minus_times(moved, opened, normal), grip);
  // A collider wins back at once all that was pressed into it; a layer between others may not be able to.
  store(on_collider ? gap + depth : gap, &batch.last_gap[lane]);
  store(plus(line, push), &batch.last_line[0][lane], max_lanes);

  const Mask is_pushed = depth > all(0);
  if (AllFalse(floats, is_pushed)) return;
  const Floats closing = Neg(dot(relative, normal));
  const Triples kick = with_friction(normal, closing, plus_times(relative, closing, normal),
                                     Max(friction * closing, grip * all(1 / duration)));
  const auto apply = [&](const Corner& corner, int index) HWY_ATTR {
    if (on_collider && batch.free_lanes[index] == 0) return;
    const Floats share = IfThenElseZero(is_pushed, load(&batch.share[index][lane]));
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

// Lifts the vertices that contacts have pressed into the ground, with the friction of that load.
HWY_INLINE void lift_from_ground(Pushed& pushed, std::size_t lane, PackedParticle* particles) {
  const std::uint32_t* const vertices = &pushed.vertex[lane];
  Triples position = positions_of(particles, vertices);
  const Floats depth = Max(load(&pushed.clearance[lane]) - position.y, all(0));
  if (!AllFalse(floats, depth > all(0))) {
    Triples sliding = minus(position, load(&pushed.last_position[0][lane], max_lanes));
    sliding.y = all(0);
    position = plus(position, with_friction(all(glm::vec3(0, 1, 0)), depth, sliding,
                                            load(&pushed.friction[lane]) * depth));
    scatter(position, [&](std::size_t i) { return &particles[vertices[i]].position.x; });
  }
  store(position, &pushed.last_position[0][lane], max_lanes);
}

// What cannot give way comes last, and so has the last word.
HWY_FLATTEN void push_group(Group& group, PackedParticle* particles, float duration, float elapsed) {
  for (Batch& batch : group.between_bodies.batches) {
    for (std::size_t lane = 0; lane < batch.size; lane += lanes)
      push_batch<false>(batch, lane, particles, duration, elapsed);
  }
  for (Batch& batch : group.on_colliders.batches) {
    for (std::size_t lane = 0; lane < batch.size; lane += lanes)
      push_batch<true>(batch, lane, particles, duration, elapsed);
  }
  for (Pushed& pushed : group.pushed) {
    for (std::size_t lane = 0; lane < max_lanes; lane += lanes) lift_from_ground(pushed, lane, particles);
  }
}

// Turns the inverse masses in `share` into shares, by the rule of effective_mass().
HWY_INLINE void share_out(Batch& batch, std::size_t lane) {
  Floats sum = all(0), heaviest = all(1e30F);
  for (int c = 0; c < 4; ++c) {
    const Floats inverse_mass = load(&batch.share[c][lane]), weight = load(&batch.weight[c][lane]);
    sum = MulAdd(inverse_mass * weight, weight, sum);
    heaviest = IfThenElse(inverse_mass > all(0), Min(heaviest, inverse_mass), heaviest);
  }
  const Floats mass = all(1) / Max(sum, all(tolerances.least_leverage) * heaviest);
  for (int c = 0; c < 4; ++c)
    store(load(&batch.share[c][lane]) * load(&batch.weight[c][lane]) * mass, &batch.share[c][lane]);
}

HWY_FLATTEN void note_start(Group& group, const PackedParticle* particles) {
  for (std::size_t lane = 0; lane < max_lanes; lane += lanes) {
    for (auto* kind : {&group.between_bodies, &group.on_colliders}) {
      for (Batch& batch : kind->batches) {
        const Triples line = weighed(
            &Motion::position, corner_of(batch, 0, lane, particles), corner_of(batch, 1, lane, particles),
            corner_of(batch, 2, lane, particles), corner_of(batch, 3, lane, particles));
        store(line, &batch.last_line[0][lane], max_lanes);
        store(dot(line, load(&batch.normal[0][lane], max_lanes)), &batch.last_gap[lane]);
        share_out(batch, lane);
      }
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

namespace {

// Of the collider's surface at the contact, with the sign that its side has in the contact's line.
glm::vec3 surface_velocity(const Proxies& proxies, const Contact& contact, const PackedParticles& particles) {
  const bool is_first = proxies.of(contact.vertex[0]).is_collider;
  const Proxy& collider = proxies.of(contact.vertex[is_first ? 0 : 3]);
  if (!collider.motion) return glm::vec3(0);
  const float sign = is_first ? 1 : -1;
  glm::vec3 point = -sign * collider.radius * contact.normal;
  for (int c = 0; c < 4; ++c)
    point += std::max(sign * contact.weights[c], 0.0F) * glm::vec3(particles[contact.vertex[c]].position);
  return sign * collider.motion->velocity_at(point);
}

}  // namespace

void ContactBatches::start(const Proxies& proxies, std::span<const Contact> contacts,
                           const PackedParticles& particles) {
  constexpr std::size_t least_to_share = 600;
  constexpr std::size_t least_contacts = 6000;  // in each of more than two ranges, or too many would straddle
  const std::size_t wanted =
      contacts.size() < least_to_share
          ? 1
          : std::clamp<std::size_t>(std::bit_floor(contacts.size() / least_contacts), 2, most_ranges);
  // Equal ranges roughly match the springs' slabs, so a particle tends to stay in one core's cache.
  const auto [first, count] = proxies.span_of_bodies();
  const auto size = static_cast<std::uint32_t>((count + wanted - 1) / wanted);
  range_count_ = (count + size - 1) / size;
  for (Group& group : groups_) {
    group.between_bodies.contacts.clear();
    group.on_colliders.contacts.clear();
  }
  Group& straddling = groups_.back();
  for (std::uint32_t i = 0; i < contacts.size(); ++i) {
    const auto& vertices = contacts[i].vertex;
    std::uint32_t low = ~0U, high = 0;
    for (const std::uint32_t vertex : vertices) {
      if (proxies.inverse_mass[vertex] == 0) continue;
      low = std::min(low, vertex - first);
      high = std::max(high, vertex - first);
    }
    Group& group = low >= high / size * size ? groups_[high / size] : straddling;
    const bool is_on_collider = proxies.of(vertices[0]).is_collider || proxies.of(vertices[3]).is_collider;
    (is_on_collider ? group.on_colliders : group.between_bodies).contacts.push_back(i);
  }

  elapsed_ = 0;
  marks_.resize(proxies.inverse_mass.size());
  is_pushed_.assign(marks_.size(), 0);
  sort_into_batches(proxies, contacts, particles, straddling);
  HWY_DYNAMIC_DISPATCH(note_start)(straddling, particles.data());
  parallel_chunks(count, size, [&, first = first](std::size_t begin, std::size_t end) {
    Group& range = groups_[begin / size];
    sort_into_batches(proxies, contacts, particles, range);
    list_pushed(proxies, first + begin, first + end, range.pushed);
    HWY_DYNAMIC_DISPATCH(note_start)(range, particles.data());
  });
}

void ContactBatches::sort_into_batches(const Proxies& proxies, std::span<const Contact> contacts,
                                       const PackedParticles& particles, Group& group) {
  const float* const inverse_mass = proxies.inverse_mass.data();
  const auto free_vertices = [&](std::uint32_t contact, const auto& visit) {
    for (const std::int32_t vertex : contacts[contact].vertex) {
      if (inverse_mass[vertex] != 0) visit(vertex);
    }
  };
  for (Members* kind : {&group.between_bodies, &group.on_colliders}) {
    const auto add_batch = [&](std::span<const std::uint32_t> members) {
      Batch& batch = kind->batches.emplace_back();
      batch.size = static_cast<std::uint16_t>(members.size());
      for (auto& vertices : batch.vertex) std::ranges::fill(vertices, contacts[members[0]].vertex[0]);
      for (std::size_t lane = 0; lane < members.size(); ++lane) {
        const Contact& contact = contacts[members[lane]];
        for (int c = 0; c < 4; ++c) {
          batch.vertex[c][lane] = contact.vertex[c];
          batch.weight[c][lane] = contact.weights[c];
          batch.share[c][lane] = inverse_mass[contact.vertex[c]];
          if (batch.share[c][lane] == 0) continue;
          batch.free_lanes[c] |= 1U << lane;
          is_pushed_[contact.vertex[c]] = 1;
        }
        for (int axis = 0; axis < 3; ++axis) batch.normal[axis][lane] = contact.normal[axis];
        batch.rest_gap[lane] = contact.rest_gap;
        batch.friction[lane] = proxies.friction_of(contact.vertex);
        if (kind == &group.between_bodies) continue;
        const glm::vec3 velocity = surface_velocity(proxies, contact, particles);
        for (int axis = 0; axis < 3; ++axis) batch.surface_velocity[axis][lane] = velocity[axis];
      }
    };
    kind->batches.clear();
    Batcher batcher(marks_, free_vertices, add_batch);
    for (const std::uint32_t contact : kind->contacts) batcher.add(contact);
    batcher.finish();
  }
}

void ContactBatches::list_pushed(const Proxies& proxies, std::size_t begin, std::size_t end,
                                 std::vector<Pushed>& pushed) const {
  pushed.clear();
  std::size_t count = 0;
  for (auto vertex = static_cast<std::int32_t>(begin); vertex < static_cast<std::int32_t>(end); ++vertex) {
    if (!is_pushed_[vertex]) continue;
    const Obstacles& obstacles = proxies.of(vertex).obstacles;
    if (!obstacles.ground) continue;
    if (count % max_lanes == 0) pushed.emplace_back();
    const std::size_t lane = count++ % max_lanes;
    // The first vertex also fills the lanes that may stay unused.
    for (std::size_t i = lane; i < (lane == 0 ? max_lanes : lane + 1); ++i) {
      pushed.back().vertex[i] = vertex;
      pushed.back().clearance[i] = obstacles.clearance;
      pushed.back().friction[i] = obstacles.friction;
    }
  }
}

void ContactBatches::hold_apart(PackedParticles& particles, float duration) {
  elapsed_ += duration;
  const auto push = [&](Group& group) {
    HWY_DYNAMIC_DISPATCH(push_group)(group, particles.data(), duration, elapsed_);
  };
  const FlushDenormals flush;
  push(groups_.back());
  parallel_chunks(range_count_, 1, [&](std::size_t range, std::size_t /*end*/) { push(groups_[range]); });
}

}  // namespace kinelab::sim
#endif
