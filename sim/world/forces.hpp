#pragma once

#include "sim/world/state.hpp"

namespace kinelab::sim {

// Sums the forces and the wind on each body, for a round that starts at world.time.
void gather_outside_forces(WorldState& world, float duration);

// m/s, at which the hand wants to lead its particle; 0 if it holds none of this body.
float hand_speed_on(const WorldState& world, std::size_t body);

// While it lives, the hand leads its particle through a round: a ball by a force, and any other by setting
// its velocity.
class Grip {
 public:
  // After gather_outside_forces().
  Grip(WorldState& world, float duration);
  Grip(const Grip&) = delete;
  Grip& operator=(const Grip&) = delete;
  ~Grip();

  // The hand would keep up any speed that a contact gave it, and shake the cloth, so its particle is fixed
  // during the round. But it must yield at the end, or it could be dragged through a layer.
  void yield();

 private:
  WorldState& world_;
  std::optional<std::size_t> led_;         // in the world's particles
  float mobility_ = 0, inverse_mass_ = 0;  // that it had
};

}  // namespace kinelab::sim
