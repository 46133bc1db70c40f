#include "sim/contact/layers.hpp"

#include "sim/contact/push_apart.hpp"
#include "sim/core/require.hpp"
#include "sim/springs/checks.hpp"

namespace kinelab::sim {

void Layers::start(std::span<const Contact> contacts, std::span<const Move> moves, std::size_t particles) {
  require(particles <= moves.size(), "there are {} particles, but only {} moves", particles, moves.size());
  require_vertices(contacts, moves.size());
  contacts_.assign(contacts.begin(), contacts.end());
  moves_.assign(moves.begin(), moves.end());
  velocities_.assign(moves.size(), glm::vec4(0));
  particles_ = particles;
}

void Layers::hold_apart(Vec3Array& positions, Vec3Array& velocities, std::span<const float> is_free,
                        const Obstacles& obstacles, float duration) {
  if (contacts_.empty()) return;
  require_valid(obstacles);
  for (Move& move : moves_) move.from = move.to;
  for (std::size_t i = 0; i < particles_; ++i) {
    moves_[i].to = positions[i];
    velocities_[i] = {velocities[i], 0};
  }
  push_apart(contacts_, {moves_, is_free, obstacles, duration}, tolerances.parting_speed * duration,
             velocities_);
  for (const Contact& contact : contacts_) {
    for (const std::int32_t vertex : contact.vertex) {
      if (is_free[vertex] > 0) keep_out(obstacles, moves_[vertex]);
    }
  }
  for (std::size_t i = 0; i < particles_; ++i) {
    positions.set(i, moves_[i].to);
    velocities.set(i, velocities_[i]);
  }
}

}  // namespace kinelab::sim
