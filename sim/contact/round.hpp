#pragma once

#include <optional>

#include "sim/contact/self_contact.hpp"
#include "sim/contact/touch_batches.hpp"

namespace kinelab::sim {

// One round of a body's contact with itself. The caller moves the particles between start() and finish(), and
// holds the layers apart now and then. It holds only working memory.
class ContactRound {
 public:
  // The particles begin with the surface's vertices, and `is_free` with a flag for each of those that can
  // move. The touches are those that the last round found.
  void start(const Surface& surface, const PackedParticles& particles, std::span<const float> is_free,
             std::optional<std::size_t> held, std::span<const Touch> touches);
  void hold_layers_apart(PackedParticles& particles, const Obstacles& obstacles, float duration);

  struct Result {
    float farthest_correction = 0;  // m
    bool was_orderly = true;        // as in SelfContact
  };
  // Corrects the particles so that nothing has crossed since start(), `duration` seconds ago.
  Result finish(const Surface& surface, PackedParticles& particles, const Obstacles& obstacles,
                float duration);

  // After finish(), one of these ends the round.
  void keep(std::vector<Touch>& touches) { std::swap(touches, found_); }
  void take_back(PackedParticles& particles) { std::swap(particles, before_); }

 private:
  SelfContact self_contact_;
  TouchBatches layers_;
  PackedParticles before_;
  std::vector<Move> moves_;
  std::vector<float> yields_;    // 1 for each vertex that contact may move
  std::vector<float> farthest_;  // correction in each chunk of vertices
  std::vector<Touch> found_;
};

}  // namespace kinelab::sim
