#pragma once

#include "sim/contact/touch.hpp"
#include "sim/core/packed.hpp"
#include "sim/core/scratch.hpp"

namespace kinelab::sim {

// Holds the layers that touch apart, many times between two searches, by push_apart() and keep_out().
// It throws InputError if a contact names a vertex that is not there.
class Layers {
 public:
  // The first `particles` of the moves' vertices are the body's, and the rest never move.
  void start(std::span<const Contact> contacts, std::span<const Move> moves, std::size_t particles);
  // For the motion of the `duration` seconds since the last call, or since start().
  void hold_apart(Vec3Array& positions, Vec3Array& velocities, std::span<const float> is_free,
                  const Obstacles& obstacles, float duration);

 private:
  std::vector<Contact> contacts_;
  std::vector<Move> moves_;
  std::vector<glm::vec4> velocities_;
  std::size_t particles_ = 0;
};

}  // namespace kinelab::sim
