#include "sim/contact/persistence.hpp"

#include <algorithm>
#include <bit>
#include <glm/geometric.hpp>

#include "sim/contact/tolerances.hpp"

namespace kinelab::sim {

namespace {

bool has_hardly_moved(const Contact& before, const Contact& now, std::span<const Move> moves) {
  const glm::vec3 turn = now.normal - before.normal;
  const glm::vec4 slide = now.weights - before.weights;
  const float gap_error = gap_of(before, moves, &Move::to) - gap_of(now, moves, &Move::to);
  return dot(turn, turn) + dot(slide, slide) < tolerances.persistent_turn * tolerances.persistent_turn &&
         std::abs(gap_error) < tolerances.persistent_gap;
}

// Whether a few more such moves would close it.
bool is_closing(const Contact& contact, std::span<const Move> moves) {
  const float gap = gap_of(contact, moves, &Move::to);
  return gap - 4 * std::abs(gap - gap_of(contact, moves, &Move::from)) <
         contact.rest_gap + 5 * tolerances.persistent_gap;
}

}  // namespace

void Persistence::update(std::span<const Contact> found, std::span<const Move> moves,
                         std::vector<Contact>& held, std::vector<glm::vec3>& offsets) {
  constexpr std::uint32_t vacant = ~0U;
  table_.assign(std::bit_ceil(2 * held.size()), vacant);
  const auto slot_of = [&](const Contact& contact) -> std::uint32_t& {
    std::uint64_t hash = 0;
    for (const std::uint32_t vertex : contact.vertex) hash = (hash + vertex) * 0x9e3779b97f4a7c15;
    for (hash >>= 32U;; ++hash) {
      std::uint32_t& slot = table_[hash & (table_.size() - 1)];
      if (slot == vacant || held[slot].vertex == contact.vertex) return slot;
    }
  };
  for (std::uint32_t i = 0; i < held.size(); ++i) slot_of(held[i]) = i;

  is_found_.assign(held.size(), 0);
  for (const Contact& contact : found) {
    const std::uint32_t index = slot_of(contact);
    if (index == vacant) {
      held.push_back(contact);
      continue;
    }
    is_found_[index] = 1;
    if (!has_hardly_moved(held[index], contact, moves)) held[index] = contact;
  }
  is_found_.resize(held.size(), 1);
  offsets.resize(held.size(), glm::vec3(0));

  // A pair at the edge of the search's reach comes and goes. It keeps its place while it pushes on nothing,
  // until there are many such.
  const bool has_many_lost = 16 * std::ranges::count(is_found_, 0) > std::ssize(held);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < held.size(); ++i) {
    if (!is_found_[i] && (has_many_lost || is_closing(held[i], moves))) continue;
    held[kept] = held[i];
    offsets[kept++] = offsets[i];
  }
  held.resize(kept);
  offsets.resize(kept);
}

}  // namespace kinelab::sim
