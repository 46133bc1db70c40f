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

#include "sim/contact/pushes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {
namespace {

using Batch = ContactBatches::Batch;
using Group = ContactBatches::Group;
using Pushed = ContactBatches::Pushed;

HWY_INLINE Triples positions_of(const PackedParticle* particles, const std::uint32_t* vertices) {
  return gather([&](std::size_t i) { return &particles[vertices[i]].position.x; });
}

HWY_INLINE Motion motions_of(const PackedParticle* particles, const std::uint32_t* vertices) {
  return gather_motion([&](std::size_t i) -> auto& { return particles[vertices[i]]; });
}

// Between the closest points. The weights sum to 0, so differences can be weighed, and no digits are lost far
// from the origin.
//
// A collider's vertices stay where the round found them. Its motion comes in as the velocity of its surface,
// which has carried the contact along for `elapsed` seconds.
template <bool on_collider>
HWY_INLINE Triples line_of(const Batch& batch, std::size_t lane, const Triples& a, const Triples& b,
                           const Triples& c, const Triples& d, float elapsed) {
  Triples line = times(load(&batch.weight[1][lane]), minus(b, a));
  line = plus_times(line, load(&batch.weight[2][lane]), minus(c, a));
  line = plus_times(line, load(&batch.weight[3][lane]), minus(d, a));
  if constexpr (!on_collider) return line;
  return plus_times(line, all(elapsed), load(&batch.surface_velocity[0][lane], max_lanes));
}

HWY_INLINE Triples line_of(const Batch& batch, std::size_t lane, const PackedParticle* particles,
                           float elapsed) {
  const auto corner = [&](int c) HWY_ATTR { return positions_of(particles, &batch.vertex[c][lane]); };
  return line_of<true>(batch, lane, corner(0), corner(1), corner(2), corner(3), elapsed);
}

template <bool on_collider>
HWY_INLINE void push_batch(Batch& batch, std::size_t lane, PackedParticle* particles, float duration,
                           float elapsed) {
  const auto corner = [&](int c) HWY_ATTR { return motions_of(particles, &batch.vertex[c][lane]); };
  const Motion a = corner(0), b = corner(1), c = corner(2), d = corner(3);
  const Triples normal = load(&batch.normal[0][lane], max_lanes);
  const Triples line =
      line_of<on_collider>(batch, lane, a.position, b.position, c.position, d.position, elapsed);
  const Floats held_gap = mix(load(&batch.held_gap[lane]), load(&batch.rest_gap[lane]),
                              all(std::min(1.0F, duration / tolerances.parting_time)));
  const Floats depth = Max(held_gap - dot(line, normal), all(0));
  const Triples push = push_for(normal, depth, minus(line, load(&batch.anchor[0][lane], max_lanes)),
                                load(&batch.friction[lane]));
  store(held_gap, &batch.held_gap[lane]);
  store(plus(line, push), &batch.anchor[0][lane], max_lanes);
  if (AllFalse(floats, depth > all(0))) return;

  const auto apply = [&](const Motion& motion, int index) HWY_ATTR {
    if (on_collider && batch.free_lanes[index] == 0) return;
    const Motion result = pushed_by(motion, load(&batch.share[index][lane]), push, duration);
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
HWY_INLINE void lift_from_ground(Pushed& pushed, std::size_t lane, PackedParticle* particles,
                                 float duration) {
  const std::uint32_t* const vertices = &pushed.vertex[lane];
  Motion motion = motions_of(particles, vertices);
  const Floats depth = Max(load(&pushed.clearance[lane]) - motion.position.y, all(0));
  if (!AllFalse(floats, depth > all(0))) {
    const Triples moved = minus(motion.position, load(&pushed.anchor[0][lane], max_lanes));
    motion =
        pushed_by(motion, all(1),
                  push_for(all(glm::vec3(0, 1, 0)), depth, moved, load(&pushed.friction[lane])), duration);
    scatter_motion(
        motion, [&](std::size_t i) -> auto& { return particles[vertices[i]]; });
  }
  store(motion.position, &pushed.anchor[0][lane], max_lanes);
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
    for (std::size_t lane = 0; lane < max_lanes; lane += lanes)
      lift_from_ground(pushed, lane, particles, duration);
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

// Turns the offsets in `anchor` into anchors.
HWY_FLATTEN void note_start(Group& group, const PackedParticle* particles) {
  for (std::size_t lane = 0; lane < max_lanes; lane += lanes) {
    for (auto* kind : {&group.between_bodies, &group.on_colliders}) {
      for (Batch& batch : kind->batches) {
        const Triples anchor =
            minus(line_of(batch, lane, particles, 0), load(&batch.anchor[0][lane], max_lanes));
        store(anchor, &batch.anchor[0][lane], max_lanes);
        store(Min(dot(anchor, load(&batch.normal[0][lane], max_lanes)), load(&batch.rest_gap[lane])),
              &batch.held_gap[lane]);
        share_out(batch, lane);
      }
    }
    for (Pushed& pushed : group.pushed)
      store(positions_of(particles, &pushed.vertex[lane]), &pushed.anchor[0][lane], max_lanes);
  }
}

HWY_FLATTEN void read_offsets(const Group& group, const PackedParticle* particles, float elapsed,
                              glm::vec3* offsets) {
  for (const auto* kind : {&group.between_bodies, &group.on_colliders}) {
    for (const Batch& batch : kind->batches) {
      HWY_ALIGN float offset[3][max_lanes];
      for (std::size_t lane = 0; lane < batch.size; lane += lanes)
        store(minus(line_of(batch, lane, particles, elapsed), load(&batch.anchor[0][lane], max_lanes)),
              &offset[0][lane], max_lanes);
      for (std::size_t lane = 0; lane < batch.size; ++lane)
        offsets[batch.contact[lane]] = {offset[0][lane], offset[1][lane], offset[2][lane]};
    }
  }
}

}  // namespace
}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinelab::sim {

HWY_EXPORT(push_group);
HWY_EXPORT(note_start);
HWY_EXPORT(read_offsets);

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
                           std::span<const glm::vec3> offsets, const PackedParticles& particles) {
  constexpr std::size_t least_to_share = 600;
  constexpr std::size_t least_contacts = 6000;  // in each of more than two ranges, or too many would straddle
  const std::size_t wanted =
      contacts.size() < least_to_share
          ? 1
          : std::clamp<std::size_t>(std::bit_floor(contacts.size() / least_contacts), 2, most_ranges);
  // Equal ranges roughly match the springs' slabs, so a particle tends to stay in one core's cache.
  std::uint32_t first = 0, count = 0;
  std::tie(first, count) = proxies.span_of_bodies();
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
  sort_into_batches(proxies, contacts, offsets, particles, straddling);
  HWY_DYNAMIC_DISPATCH(note_start)(straddling, particles.data());
  parallel_chunks(count, size, [&](std::size_t begin, std::size_t end) {
    Group& range = groups_[begin / size];
    sort_into_batches(proxies, contacts, offsets, particles, range);
    list_pushed(proxies, first + begin, first + end, range.pushed);
    HWY_DYNAMIC_DISPATCH(note_start)(range, particles.data());
  });
}

void ContactBatches::sort_into_batches(const Proxies& proxies, std::span<const Contact> contacts,
                                       std::span<const glm::vec3> offsets, const PackedParticles& particles,
                                       Group& group) {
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
        for (int axis = 0; axis < 3 && !offsets.empty(); ++axis)
          batch.anchor[axis][lane] = offsets[members[lane]][axis];
        batch.contact[lane] = members[lane];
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

void ContactBatches::offsets_from_anchors(const PackedParticles& particles,
                                          std::span<glm::vec3> offsets) const {
  const auto read = [&](const Group& group) {
    HWY_DYNAMIC_DISPATCH(read_offsets)(group, particles.data(), elapsed_, offsets.data());
  };
  read(groups_.back());
  parallel_chunks(range_count_, 1, [&](std::size_t range, std::size_t /*end*/) { read(groups_[range]); });
}

}  // namespace kinelab::sim
#endif
