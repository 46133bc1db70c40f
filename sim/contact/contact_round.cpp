#include "sim/contact/contact_round.hpp"

#include <algorithm>

#include "sim/core/contact_timer.hpp"
#include "sim/core/parallel.hpp"

namespace kinelab::sim {

namespace {

auto key_of(const TrackedContact& contact) { return std::pair(contact.pair.vertex, contact.pair.kind); }

// Null if it is not among them.
const TrackedContact* find(const std::vector<TrackedContact>& sorted, const Pair& pair) {
  const auto place = std::ranges::lower_bound(sorted, key_of({pair}), {}, key_of);
  return place != sorted.end() && key_of(*place) == key_of({pair}) ? &*place : nullptr;
}

}  // namespace

void ContactRound::start(const Proxies& proxies, const PackedParticles& particles, const Contacts& held) {
  const ContactTimer timer;
  before_.resize(particles.size());
  parallel_chunks(particles.size(), particle_chunk, [&](std::size_t begin, std::size_t end) {
    std::copy(particles.data() + begin, particles.data() + end, before_.data() + begin);
  });
  offsets_.clear();
  if (!held.of_cloth.empty()) batches_.start(proxies, held.of_cloth, held.offsets, particles);
}

void ContactRound::hold_cloth_apart(PackedParticles& particles, float duration) {
  const ContactTimer timer;
  batches_.hold_apart(particles, duration);
}

void ContactRound::note_anchors(const PackedParticles& particles, const Contacts& held) {
  const ContactTimer timer;
  offsets_.resize(held.of_cloth.size());
  if (!offsets_.empty()) batches_.offsets_from_anchors(particles, offsets_);
}

bool ContactRound::detect(const Proxies& proxies, const PackedParticles& particles, const Contacts& held) {
  const ContactTimer timer;
  moves_.resize(particles.size());
  parallel_chunks(moves_.size(), particle_chunk, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) moves_[i] = {before_[i].position, particles[i].position};
  });
  resolver_.detect(proxies, moves_);
  if (std::ranges::none_of(proxies.list, &Proxy::is_tracked)) return false;
  bool has_struck = false;
  resolver_.for_each_contact([&](const Pair& pair, const Contact& contact, bool is_threat) {
    if (has_struck || !proxies.is_tracked(pair.vertex)) return;
    const bool overlaps =
        is_threat || gap_of(contact, moves_, &Move::to) < contact.rest_gap - tolerances.unheld_overlap;
    has_struck = overlaps && find(held.tracked, pair) == nullptr;
  });
  return has_struck;
}

CollisionResolver::Outcome ContactRound::correct(const Proxies& proxies, PackedParticles& particles,
                                                 float duration) {
  const ContactTimer timer;
  const CollisionResolver::Outcome outcome = resolver_.resolve();
  corrections_.assign(proxies.list.size(), 0);
  for (const std::int32_t vertex : resolver_.corrected()) {
    const glm::vec4 position(moves_[vertex].to, 0);
    const glm::vec4 correction = position - particles[vertex].position;
    particles[vertex] = {position, particles[vertex].velocity + correction / duration};
    float& farthest = corrections_[proxies.owner[vertex]];
    farthest = std::max(farthest, glm::length(correction));
  }
  return outcome;
}

float ContactRound::mean_move(const Proxies& proxies) const {
  constexpr std::size_t stride = 37;
  float sum = 0, count = 1e-9F;
  for (std::size_t i = 0; i < moves_.size(); i += stride) {
    if (proxies.inverse_mass[i] == 0) continue;
    sum += glm::distance(moves_[i].from, moves_[i].to);
    ++count;
  }
  return sum / count;
}

void ContactRound::keep(const Proxies& proxies, Contacts& held) {
  const ContactTimer timer;
  found_.clear();
  tracked_.clear();
  const bool has_tracked = std::ranges::any_of(proxies.list, &Proxy::is_tracked);
  resolver_.for_each_contact([&](const Pair& pair, const Contact& contact, bool /*is_threat*/) {
    if (!has_tracked || !proxies.is_tracked(pair.vertex)) return found_.push_back(contact);
    const TrackedContact* const known = find(held.tracked, pair);
    tracked_.push_back(known != nullptr ? *known : TrackedContact{pair});
  });
  std::ranges::sort(tracked_, {}, key_of);
  std::swap(held.tracked, tracked_);
  std::swap(held.offsets, offsets_);
  if (held.offsets.empty()) return std::swap(held.of_cloth, found_);
  persistence_.update(found_, moves_, held.of_cloth, held.offsets);
}

void ContactRound::take_back(const Proxies& proxies, PackedParticles& particles, Contacts& held) {
  std::swap(particles, before_);
  tracked_ = held.tracked;
  resolver_.for_each_contact([&](const Pair& pair, const Contact& contact, bool /*is_threat*/) {
    if (proxies.is_tracked(pair.vertex)) {
      if (find(held.tracked, pair) == nullptr) tracked_.push_back({pair});
    } else if (!proxies.is_within_one(pair.vertex) &&
               gap_of(contact, moves_, &Move::from) > contact.rest_gap) {
      held.of_cloth.push_back(contact);
    }
  });
  held.offsets.clear();
  std::ranges::sort(tracked_, {}, key_of);
  std::swap(held.tracked, tracked_);
}

}  // namespace kinelab::sim
