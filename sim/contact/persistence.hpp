#pragma once

#include "sim/contact/touch.hpp"

namespace kinelab::sim {

// The line between a contact's closest points, along its normal, at one end of the moves.
inline float gap_of(const Contact& contact, std::span<const Move> moves, glm::vec3 Move::*end) {
  float gap = 0;
  for (int c = 1; c < 4; ++c) {
    const glm::vec3 line = moves[contact.vertex[c]].*end - moves[contact.vertex[0]].*end;
    gap += contact.weights[c] *
           (line.x * contact.normal.x + line.y * contact.normal.y + line.z * contact.normal.z);
  }
  return gap;
}

// Carries cloth's contacts from one round into the next with as little change as it can.
//
// A heap at rest is in a balance that depends a little on its contacts' normals, on their anchors and on the
// order that they are pushed in. If a search changed those, it would shake the heap sixty times a second, and
// the heap would creep. It holds only working memory.
class Persistence {
 public:
  // Brings the held contacts, and their offsets from their anchors, up to date with those that were found.
  void update(std::span<const Contact> found, std::span<const Move> moves, std::vector<Contact>& held,
              std::vector<glm::vec3>& offsets);

 private:
  std::vector<std::uint32_t> table_;  // of the held contacts, by their vertices, with open addressing
  std::vector<std::uint8_t> is_found_;
};

}  // namespace kinelab::sim
